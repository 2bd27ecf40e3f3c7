package dev.muster.state;

/**
 * A task that bears on its job's row for a node.
 *
 * @param newest whether it is the newest task of its instance
 */
public record Spot(String node, TaskState state, boolean serving, boolean newest) {}
