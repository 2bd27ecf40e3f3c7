/**
 * The bookkeeping of {@code by-job}: the only code that changes a job's state. The violation rules and the rows, in the
 * subpackages, get read-only views.
 *
 * <p>Counts are kept incrementally: a change subtracts what the old task or instance had added to the tallies, and adds
 * what the new one does. So an update costs the same in a job of any size, and no count can drift.
 */
package dev.muster.rules.job;
