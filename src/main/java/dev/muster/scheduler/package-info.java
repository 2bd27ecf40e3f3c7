/** One subpackage for each scheduler. Its vocabulary ends there. */
package dev.muster.scheduler;
