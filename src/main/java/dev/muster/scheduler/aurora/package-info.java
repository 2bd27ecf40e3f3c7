/** Reads the bodies of Apache Aurora's task state webhook. Internal. */
package dev.muster.scheduler.aurora;
