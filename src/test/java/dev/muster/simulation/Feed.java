package dev.muster.simulation;

import java.time.Instant;
import java.util.Collection;
import java.util.List;

/** Tells Muster what the scheduler does, in one of the input formats. */
interface Feed {
    Instant START = Instant.parse("2026-03-02T10:00:00Z");

    /** What one write of the scheduler changed. */
    record Write(
            int second,
            Collection<Node> nodes,
            Collection<Job> jobs,
            Collection<Deployment> deployments,
            Collection<Task> tasks) {}

    List<String> lines(Write write);

    static Instant time(int second) {
        return START.plusSeconds(second);
    }

    /** A line that only moves a replay's clock. */
    static String heartbeat(int second) {
        return "{\"kind\":\"heartbeat\",\"time\":\"" + time(second) + "\"}";
    }
}
