/**
 * Everything that knows how an earlier release stored its state. It runs when a job is restored, and only the wiring
 * refers to it.
 */
package dev.muster.upgrade;
