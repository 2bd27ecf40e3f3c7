package dev.muster.bench.workload;

import java.util.List;

/** What the scheduler stores at once: a frame of Nomad's stream, or consecutive lines with one timestamp. */
record Write(long index, long millis, Origin origin, List<? extends Thing> things) {
    enum Origin {
        /** A user's or a node's call. */
        REQUEST,
        /** The scheduler's decision. */
        PLAN,
        /** A node's report on its tasks. */
        CLIENT
    }
}
