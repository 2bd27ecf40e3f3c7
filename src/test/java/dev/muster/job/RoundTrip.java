package dev.muster.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Output;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Replays an input, and then the journal of that replay. */
public final class RoundTrip {
    private static final List<String> STREAMS = List.of(
            "sla-violations",
            "job-stats",
            "client-status",
            "job-coverage",
            "parent-stats",
            "node-status",
            "node-specs",
            "runs",
            "disruption-decisions",
            "sla-stats",
            "maintenance");

    private RoundTrip() {}

    /** Asserts that both end in the same rows. Only the devices' samples are no part of a journal. */
    public static void assertSameRows(List<String> input, String settings) throws Exception {
        Output first = Rig.replayWhole(input, settings + "\njournal: true\n");
        List<String> journal = new ArrayList<>(journal(first));
        journal.add("{\"kind\":\"heartbeat\",\"time\":%s}"
                .formatted(first.rows("sources").get(0).get("asOf")));

        Output second = Rig.replayWhole(journal, settings);

        for (String stream : STREAMS) {
            assertThat(second.bodies(stream)).as(stream).containsExactlyInAnyOrderElementsOf(first.bodies(stream));
        }
    }

    /** Its lines in clock order, as a folder has them. */
    static List<String> journal(Output output) {
        return output.records("journal").stream()
                .sorted(Comparator.comparing(
                        line -> Instant.parse(line.get("time").asText())))
                .map(JsonNode::toString)
                .toList();
    }
}
