package dev.muster.pipeline;

import dev.muster.rules.Moment;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.streaming.api.operators.InternalTimerService;

/** Keeps one event-time timer for each key. The key must be the backend's current one. */
record KeyTimer(InternalTimerService<VoidNamespace> timers) {
    /** A timer that is too early stays: firing for nothing is cheaper than moving it at every update. */
    void arm(OpenKey<?> key, long time) {
        if (time < key.progress.timer) {
            cancel(key);
            timers.registerEventTimeTimer(VoidNamespace.INSTANCE, time);
            key.progress.timer = time;
        }
    }

    void cancel(OpenKey<?> key) {
        if (key.progress.timer != Moment.NEVER) {
            timers.deleteEventTimeTimer(VoidNamespace.INSTANCE, key.progress.timer);
            key.progress.timer = Moment.NEVER;
        }
    }
}
