package dev.muster.state;

import java.util.Map;

/** A system or sysbatch job, and how many of its expected nodes have each status. */
public record CoveredJob(Placement placement, Map<String, Integer> byStatus) {}
