package dev.muster.state.job;

import dev.muster.state.cluster.Rollout;
import dev.muster.state.cluster.UpdateStatus;
import org.jspecify.annotations.Nullable;

/**
 * What the {@code rollout} rule remembers of a job.
 *
 * @param status with {@code specVersion}, tells the next update from a repeated report of this one
 * @param count the instances of all groups
 * @param scaled whether the count has changed since the version last did
 */
public record UpdateWatch(
        Rollout rollout, @Nullable UpdateStatus status, long specVersion, int count, boolean scaled) {}
