/** The launch times of periodic jobs. */
package dev.muster.cron;
