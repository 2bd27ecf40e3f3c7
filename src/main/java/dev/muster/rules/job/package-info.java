/**
 * Everything that follows from one job's own updates. Internal.
 *
 * <p>Counts are kept by exchange: a change takes out what the old task or instance had added and adds what the new one
 * does. So an update costs the same in a job of any size, and no count can drift.
 */
package dev.muster.rules.job;
