/**
 * A simulated scheduler that knows which instances truly serve, and the properties that Muster's alerts must have on
 * its histories. It uses none of Muster's own classes, so that a mistake in a rule cannot repeat itself here.
 *
 * <p>All times are whole seconds from the start of a history.
 */
package dev.muster.simulation;
