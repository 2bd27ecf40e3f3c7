package dev.muster.state;

import org.jspecify.annotations.Nullable;

/**
 * What the {@code rollout} rule remembers of a job.
 *
 * @param status with {@code specVersion}, tells the next update from a repeated report of this one
 */
public record UpdateWatch(Rollout rollout, @Nullable UpdateStatus status, long specVersion) {}
