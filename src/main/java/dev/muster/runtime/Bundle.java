package dev.muster.runtime;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.util.function.RunnableWithException;

/** Holds events by key, each key's in their order, and has them taken before the oldest has waited too long. */
final class Bundle<E> {
    private final ProcessingTimeService time;
    private final long holdMillis;
    private final RunnableWithException overdue;
    private Map<String, List<E>> events = new LinkedHashMap<>();
    private int size;
    private long deadline;
    private boolean timerSet;

    /** Takes what to run, on the operator's thread, when events have been held for this long on the wall clock. */
    Bundle(ProcessingTimeService time, long holdMillis, RunnableWithException overdue) {
        this.time = time;
        this.holdMillis = holdMillis;
        this.overdue = overdue;
    }

    void add(String key, E event) {
        events.computeIfAbsent(key, unused -> new ArrayList<>()).add(event);
        if (size++ == 0) {
            deadline = time.getCurrentProcessingTime() + holdMillis;
            setTimer();
        }
    }

    int size() {
        return size;
    }

    Map<String, List<E>> take() {
        if (size == 0) {
            return Map.of();
        }
        Map<String, List<E>> taken = events;
        events = new LinkedHashMap<>();
        size = 0;
        return taken;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer throws.
    private void setTimer() {
        if (!timerSet) {
            timerSet = true;
            time.registerTimer(deadline, this::onTimer);
        }
    }

    private void onTimer(long due) throws Exception {
        timerSet = false;
        if (deadline <= due) {
            overdue.run();
        } else if (size > 0) {
            setTimer();
        }
    }
}
