/** The Flink sinks that write the log. */
package dev.muster.log.sink;
