/** Muster's own input format, for any scheduler. Internal. */
package dev.muster.scheduler.muster;
