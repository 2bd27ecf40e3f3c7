/** The commands, and the wiring of sources, pipeline and sinks into one job. Internal. */
package dev.muster.cli;
