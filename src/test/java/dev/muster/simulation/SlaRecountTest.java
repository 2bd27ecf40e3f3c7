package dev.muster.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.cli.Called;
import dev.muster.job.Rig;
import dev.muster.testing.Output;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the SLA figures, the views and the metrics to a {@link Recount} of a simulated hour with faults. */
@Tag("slow")
class SlaRecountTest {
    private static final int SECONDS_BETWEEN_RESTORES = 1200;

    @TempDir
    Path folder;

    static LongStream seeds() {
        return Simulation.seeds(16);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void shouldAgreeWithARecountOfEverySecondAlsoAcrossRestores(long seed) throws Exception {
        Simulation simulation = Simulation.faulty(seed);
        Timings withoutWaits = simulation.settings().withoutWaits();
        Output undisturbed = Rig.replayWhole(simulation.lines(), withoutWaits.yaml());
        Trial conditions = Trial.of(simulation, withoutWaits, undisturbed);
        conditions.checkRules();
        Map<JobSpec, Recount> recounts = new LinkedHashMap<>();
        simulation.jobs().forEach(job -> recounts.put(job, new Recount(conditions, job)));

        try (RunningMuster muster = new RunningMuster(simulation.settings(), folder);
                Views views = new Views(folder)) {
            for (int second = 0; second < Simulation.SECONDS; second++) {
                int now = second;
                boolean restores = now % SECONDS_BETWEEN_RESTORES == seed * 61 % SECONDS_BETWEEN_RESTORES;
                if (restores || recounts.values().stream().anyMatch(recount -> recount.worthALook(now))) {
                    muster.readThrough(simulation.input(), now);
                    Views.Look look = views.look();
                    recounts.forEach((job, recount) -> checkViews(conditions, job, recount, look, now));
                }
                if (restores) {
                    muster.restore();
                }
            }
            Output restored = muster.finish(simulation.input());
            assertThat(withoutIncidents(restored)).hasSize(2).isEqualTo(withoutIncidents(undisturbed));

            Trial alerts = Trial.of(simulation, simulation.settings(), restored);
            Views.Look last = views.look();
            recounts.keySet().removeIf(JobSpec::system);
            recounts.forEach((job, recount) -> {
                JsonNode row = restored.rows("sla-stats", "job", job.name()).get(0);
                checkRow(row, recount);
                assertThat(alerts.episodesOf("availability", job))
                        .hasSize(row.get("incidents").asInt());
                checkUptime(job.name(), recount.seconds(), last);
            });
        }
    }

    private static List<JsonNode> withoutIncidents(Output output) {
        return output.bodies("sla-stats").stream()
                .map(row -> ((ObjectNode) row).<JsonNode>without("incidents"))
                .toList();
    }

    private static void checkViews(Trial trial, JobSpec job, Recount recount, Views.Look look, int second) {
        boolean down = recount.down(second);
        // A system job's condition is only bounded, so it may be down at other times too.
        boolean exact = down || !job.system();
        for (JsonNode summary :
                List.of(look.status(job.name()), look.page(job.name()).get("summary"))) {
            String condition = summary.get("condition").asText();
            if ((recount.unwell(second) && condition.equals("ok"))
                    || (down && !List.of("alerting", "over-budget").contains(condition))
                    || (exact && down == summary.path("downGroups").isEmpty())) {
                trial.failAt(second, job.name(), (down ? "down" : "not down") + ", but a view says " + summary);
            }
        }
        if (exact && look.metric("muster_group_down", job.name()) != (down ? 1 : 0)) {
            trial.failAt(second, job.name(), "muster_group_down is wrong");
        }
    }

    private static void checkRow(JsonNode row, Recount recount) {
        recount.seconds()
                .forEach((field, seconds) -> assertThat(row.get(field).asDouble())
                        .as("%s in %s", field, row)
                        .isEqualTo((double) seconds));
        Map<String, Integer> missing = new TreeMap<>();
        row.get("missingSeconds")
                .forEachEntry((cause, seconds) ->
                        missing.put(cause, seconds.decimalValue().intValueExact()));
        assertThat(sum(missing)).as("missing in %s", row).isEqualTo(sum(recount.missingSeconds()));
        if (recount.causesArePlain()) {
            assertThat(missing).as("causes in %s", row).isEqualTo(recount.missingSeconds());
        }
    }

    private static int sum(Map<String, Integer> seconds) {
        return seconds.values().stream().mapToInt(Integer::intValue).sum();
    }

    private void checkUptime(String job, Map<String, Integer> seconds, Views.Look look) {
        double down = seconds.get("downSeconds");
        double upOrDown = seconds.get("measuredSeconds") - seconds.get("startingSeconds");
        JsonNode reported =
                Called.command("report", folder, "--json", job).json().at("/groups/0");
        for (JsonNode figures : List.of(reported, look.page(job).at("/sla/groups/0/total"))) {
            assertThat(figures.get("downSeconds").asDouble()).as("%s", figures).isEqualTo(down);
            if (upOrDown == 0) {
                assertThat(figures.has("uptime")).as("%s", figures).isFalse();
            } else {
                assertThat(figures.get("uptime").asDouble())
                        .as("%s", figures)
                        .isCloseTo(1 - down / upOrDown, within(1e-9));
            }
        }
        assertThat(look.metric("muster_group_over_budget_seconds_total", job))
                .as("the counter of %s", job)
                .isEqualTo(down);
    }
}
