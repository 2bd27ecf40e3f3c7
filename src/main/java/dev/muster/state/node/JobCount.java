package dev.muster.state.node;

/**
 * A job on a node.
 *
 * @param job {@code namespace/job}
 * @param tasks how many of its tasks are active there
 */
public record JobCount(String job, int tasks) {}
