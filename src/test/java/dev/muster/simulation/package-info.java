/**
 * A simulated scheduler that knows which instances truly serve, and the properties that Muster's alerts, drain checks,
 * figures and views must have on its histories. Muster's own classes are only asked for their answers, and neither the
 * truth nor the oracle uses one, so that a mistake in a rule cannot repeat itself here.
 *
 * <p>All times are whole seconds from the start of a history.
 */
package dev.muster.simulation;
