package dev.muster.bench.workload;

import java.util.Map;

/**
 * How a story ends, by the generator's own books.
 *
 * @param updates lines of Muster's format, or Nomad events
 * @param jobs by {@code namespace/job}, for each job that has a task
 * @param activeByNode by node id, for each node that has an active task
 * @param desiredByService by {@code namespace/job}
 * @param servingByJob by {@code namespace/job}, for each job that has a task which serves
 */
public record Truth(
        long updates,
        int nodes,
        Map<String, Counts> jobs,
        Map<String, Long> activeByNode,
        Map<String, Long> desiredByService,
        Map<String, Long> servingByJob) {}
