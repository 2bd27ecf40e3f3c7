/** The output as Prometheus metrics. Internal. */
package dev.muster.view.metrics;
