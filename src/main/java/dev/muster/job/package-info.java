/** The Flink graph, and the operators that are not keyed by job, node or parent. */
package dev.muster.job;
