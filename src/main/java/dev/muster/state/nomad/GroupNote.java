package dev.muster.state.nomad;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a group's definition says about the life of its allocations, which they do not carry themselves.
 *
 * @param reschedule null if the definition has none, as for a system job
 * @param killTimeoutMillis by process
 * @param verdictDeadlineMillis the time within which Nomad judges the checks of a service's allocation that no
 *     deployment has placed, by the {@code migrate} block; 0 if it does not
 */
public record GroupNote(
        @Nullable ReschedulePolicy reschedule, Map<String, Long> killTimeoutMillis, long verdictDeadlineMillis) {
    public static final GroupNote NONE = new GroupNote(null, Map.of(), 0);

    /** A {@code reschedule} block. Its times are in nanoseconds. */
    public record ReschedulePolicy(
            boolean unlimited, long attempts, long interval, long delay, String delayFunction, long maxDelay) {}
}
