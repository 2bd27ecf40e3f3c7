/** The Flink graph and its operators. They move state, time and records; the rules decide. Internal. */
package dev.muster.pipeline;
