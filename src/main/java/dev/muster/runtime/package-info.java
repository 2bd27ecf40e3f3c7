/** Runs the rules on Flink: keyed state, timers, ordering and the numbering of rows. */
package dev.muster.runtime;
