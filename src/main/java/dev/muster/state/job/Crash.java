package dev.muster.state.job;

import org.jspecify.annotations.Nullable;

/**
 * One crash of an instance.
 *
 * @param process null if the scheduler does not say which of the task's processes crashed
 * @param specVersion the version that the task ran
 */
public record Crash(long time, String task, @Nullable String process, long specVersion) {}
