/** The {@code sla} stage: each service group's availability figures per day. Internal. */
package dev.muster.rules.sla;
