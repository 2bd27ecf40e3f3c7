package dev.muster.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.job.Rig;
import dev.muster.state.Labels;
import dev.muster.testing.Output;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds {@code sla-stats} to a count of each second of a simulated hour. The simulator knows what was wanted, what
 * served and why not. Whether a second was over budget is taken from a second run, whose alerts have no waits.
 */
@Tag("slow")
class SlaRecountTest {
    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("muster.seeds", 16));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void shouldEqualARecountOfEverySecondAlsoAcrossRestores(long seed) throws Exception {
        Simulation simulation = Simulation.faulty(seed, seed % 2 == 0 ? new MusterFeed() : new NomadFeed());
        Timings timings = simulation.settings();
        List<String> lines = simulation.lines();
        String withoutWaits =
                "rules: {availability: {grace: %ds, updateGrace: %ds, outageGrace: 1h, for: 0s, clearAfter: 0s}}"
                        .formatted(timings.grace(), timings.updateGrace());

        Output undisturbed = Rig.replayWhole(lines, timings.yaml());
        Output restored = Rig.replayWhole(lines, timings.yaml(), line -> line % (lines.size() / 3) == seed);
        List<Episode> conditions = Episode.all(Rig.replay(lines, withoutWaits));

        assertThat(restored.bodies("sla-stats")).hasSize(2).isEqualTo(undisturbed.bodies("sla-stats"));
        for (JsonNode row : restored.rows("sla-stats")) {
            String job = row.get("job").asText();
            Truth truth = simulation.truth();
            boolean byCause = causesArePlain(truth, job);
            assertThat(seconds(row, byCause))
                    .as(job)
                    .isEqualTo(recount(truth, job, availability(conditions, job), byCause));
            assertThat(availability(Episode.all(undisturbed), job))
                    .hasSize(row.get("incidents").asInt());
        }
    }

    private static List<Episode> availability(List<Episode> all, String job) {
        return all.stream()
                .filter(episode ->
                        episode.rule().equals("availability") && episode.job().equals(job))
                .toList();
    }

    /**
     * With twins, or after a scale-down, the reports do not say which of its tasks stand for a group's missing places.
     * Muster then takes the gravest causes, and only their sum is the simulator's.
     */
    private static boolean causesArePlain(Truth truth, String job) {
        return IntStream.range(0, Simulation.SECONDS).allMatch(second -> {
            List<Truth.Instance> now = truth.at(job, second).instances();
            return now.stream().map(Truth.Instance::name).distinct().count() == now.size()
                    && truth.at(job, second + 1).instances().size() >= now.size();
        });
    }

    private static Map<String, Double> recount(Truth truth, String job, List<Episode> conditions, boolean byCause) {
        Map<String, Double> seconds = new TreeMap<>();
        for (int second = 0; second < Simulation.SECONDS; second++) {
            int now = second;
            Truth.Group group = truth.at(job, second);
            if (group.wanted() > 0) {
                add(seconds, "measuredSeconds", 1);
                add(seconds, "wantedSeconds", group.wanted());
                add(seconds, "outageSeconds", group.serving() == 0 ? 1 : 0);
                add(seconds, "overBudgetSeconds", conditions.stream().anyMatch(each -> each.firesAt(now)) ? 1 : 0);
                // A surplus task makes up for the instance with the most harmless cause.
                group.instances().stream()
                        .filter(Truth.Instance::missing)
                        .map(Truth.Instance::cause)
                        .sorted()
                        .skip(group.surplus())
                        .forEach(cause -> add(seconds, byCause ? Labels.kebab(cause) : "missing", 1));
            }
        }
        return seconds;
    }

    private static Map<String, Double> seconds(JsonNode row, boolean byCause) {
        Map<String, Double> seconds = new TreeMap<>();
        List.of("measuredSeconds", "wantedSeconds", "outageSeconds", "overBudgetSeconds")
                .forEach(field -> add(seconds, field, row.get(field).asDouble()));
        row.get("missingSeconds")
                .forEachEntry((cause, time) -> add(seconds, byCause ? cause : "missing", time.asDouble()));
        return seconds;
    }

    private static void add(Map<String, Double> seconds, String name, double time) {
        if (time > 0) {
            seconds.merge(name, time, Double::sum);
        }
    }
}
