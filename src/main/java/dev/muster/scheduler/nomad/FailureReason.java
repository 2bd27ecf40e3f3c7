package dev.muster.scheduler.nomad;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Why one of an allocation's tasks last failed, or what keeps it from starting.
 *
 * @param message names the task
 * @param recovered whether the task runs again
 * @param nextTry when it will be restarted in place
 */
public record FailureReason(
        String message, boolean recovered, @Nullable Instant nextTry) {}
