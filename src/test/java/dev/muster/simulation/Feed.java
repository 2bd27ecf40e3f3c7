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

    /** Whether the format carries the results of service checks. */
    boolean reportsChecks();

    /** Muster's format for an even seed, and Nomad's for an odd one. */
    static Feed of(long seed) {
        return seed % 2 == 0 ? new MusterFeed() : new NomadFeed();
    }

    static Instant time(int second) {
        return START.plusSeconds(second);
    }

    /** A line that only moves a replay's clock. */
    static String heartbeat(Instant time) {
        return "{\"kind\":\"heartbeat\",\"time\":\"" + time + "\"}";
    }
}
