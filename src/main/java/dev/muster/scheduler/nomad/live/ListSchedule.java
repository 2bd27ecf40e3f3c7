package dev.muster.scheduler.nomad.live;

import java.time.Duration;

/** When the cluster is listed next. Times are those of {@link System#nanoTime}. */
final class ListSchedule {
    /** A cluster whose writes keep escaping the stream is listed for at most a fifth of the time. */
    private static final int REST_FACTOR = 4;

    private final Duration interval;
    private long began = System.nanoTime();
    private long ended = began;

    ListSchedule(Duration interval) {
        this.interval = interval;
    }

    void listed(long beganNanos) {
        began = beganNanos;
        ended = System.nanoTime();
    }

    boolean due() {
        return System.nanoTime() - ended >= interval.toNanos();
    }

    boolean rested() {
        return System.nanoTime() - ended >= (ended - began) * REST_FACTOR;
    }
}
