package dev.muster.state;

import org.jspecify.annotations.Nullable;

/**
 * Why an instance does not serve.
 *
 * @param cause null for a new instance
 * @param active whether it has a task on a node
 */
public record Outage(@Nullable Reason cause, boolean active) {}
