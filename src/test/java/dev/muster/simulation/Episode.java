package dev.muster.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Output;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** An episode that fired, as Muster's output has it. A subject without a job or node has an empty one. */
record Episode(String rule, String job, String node, int firedAt, int resolvedAt, String summary) {
    static List<Episode> all(Output output) {
        return output.rows("sla-violations").stream().map(Episode::of).toList();
    }

    private static Episode of(JsonNode row) {
        return new Episode(
                row.get("rule").asText(),
                row.path("job").asText(),
                row.path("node").asText(),
                second(row.get("firedAt")),
                row.has("resolvedAt") ? second(row.get("resolvedAt")) : Cluster.NEVER,
                row.get("summary").asText());
    }

    private static int second(JsonNode time) {
        return (int) Duration.between(Feed.START, Instant.parse(time.asText())).toSeconds();
    }

    boolean firesAt(int second) {
        return firedAt <= second && second < resolvedAt;
    }
}
