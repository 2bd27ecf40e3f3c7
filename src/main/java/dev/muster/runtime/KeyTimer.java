package dev.muster.runtime;

import dev.muster.rules.RuleContext;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.streaming.api.operators.InternalTimerService;

/** Keeps one event-time timer for each key. The key must be the backend's current one. */
record KeyTimer(InternalTimerService<VoidNamespace> timers) {
    /** A timer that is too early stays: firing for nothing is cheaper than moving it at every update. */
    void arm(CachedKey<?> key, long time) {
        if (time < key.progress.timer) {
            cancel(key);
            timers.registerEventTimeTimer(VoidNamespace.INSTANCE, time);
            key.progress.timer = time;
        }
    }

    void cancel(CachedKey<?> key) {
        if (key.progress.timer != RuleContext.NEVER) {
            timers.deleteEventTimeTimer(VoidNamespace.INSTANCE, key.progress.timer);
            key.progress.timer = RuleContext.NEVER;
        }
    }
}
