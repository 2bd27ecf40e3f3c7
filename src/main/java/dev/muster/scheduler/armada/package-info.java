/** Reads Armada's job set event stream. Internal. */
package dev.muster.scheduler.armada;
