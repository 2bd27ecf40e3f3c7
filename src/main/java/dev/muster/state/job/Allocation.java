package dev.muster.state.job;

import dev.muster.state.cluster.TaskState;
import org.jspecify.annotations.Nullable;

/**
 * A task as Nomad's UI sees it.
 *
 * @param specVersion null for the job's current version
 */
public record Allocation(@Nullable Long specVersion, TaskState state) {}
