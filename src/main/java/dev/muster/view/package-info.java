/** Readers of the output: status, drain check, web page and metrics. They need no Flink. Internal. */
package dev.muster.view;
