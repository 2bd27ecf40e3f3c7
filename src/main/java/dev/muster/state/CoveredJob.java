package dev.muster.state;

import java.util.Map;

/**
 * A system or sysbatch job, and the sums over its cells.
 *
 * @param byStatus how many of its expected nodes have each status
 */
public record CoveredJob(Placement placement, Map<String, Integer> byStatus, int covered, int fitting) {}
