/** Sums the daily SLA rows for {@code report} and the page. Internal. */
package dev.muster.view.sla;
