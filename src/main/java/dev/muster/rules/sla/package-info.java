/** How far the live sources can be trusted. Internal. */
package dev.muster.rules.sla;
