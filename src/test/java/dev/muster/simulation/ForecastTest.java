package dev.muster.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.job.Rig;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Cuts a history short and lets only time pass. What {@code rule-states} forecast at the cut must then come true. */
class ForecastTest {
    private static final int CUTS = 3;

    /** Longer than any excuse and wait together, and shorter than the retention. */
    private static final int HORIZON = 4 * 3600;

    static LongStream seeds() {
        return Simulation.seeds(16);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void shouldFireAndEndEachExcuseWhenItSaid(long seed) throws Exception {
        Simulation simulation = Simulation.faulty(seed);
        Dice dice = new Dice(seed);
        int forecasts = 0;
        for (int cuts = 0; cuts < CUTS || (forecasts == 0 && cuts < 10 * CUTS); cuts++) {
            forecasts += check(simulation, dice.pick(simulation.input()).second());
        }
        assertThat(forecasts).isPositive();
    }

    /** Returns how many rules had a forecast. */
    private static int check(Simulation simulation, int cut) throws Exception {
        try (Rig rig = new Rig(simulation.settings().yaml())) {
            for (Line line : simulation.input()) {
                if (line.second() <= cut) {
                    rig.feed(line.text());
                }
            }
            String where = simulation.name() + " cut at " + Story.clock(cut);
            Map<String, JsonNode> forecast = statesAfter(rig, Feed.time(cut));
            checkExcuses(rig, forecast, where);

            statesAfter(rig, Feed.time(cut + HORIZON));
            Map<String, Instant> fired = new HashMap<>();
            rig.output().records("sla-violations").stream()
                    .filter(record ->
                            record.has("firedAt") && time(record, "firedAt").isAfter(Feed.time(cut)))
                    .forEach(record -> fired.putIfAbsent(subject(record), time(record, "firedAt")));
            Map<String, Instant> expected = new HashMap<>();
            forecast.forEach((subject, row) -> {
                if (row.has("firesAt")) {
                    expected.put(subject, time(row, "firesAt"));
                }
            });
            // A rule that was firing has promised nothing, and rollout is quiet while an update is not yet late.
            fired.keySet()
                    .removeIf(subject -> forecast.containsKey(subject)
                            ? forecast.get(subject).has("firedAt")
                            : subject.startsWith("rollout "));
            assertThat(fired).as("%s, with %s", where, forecast.values()).isEqualTo(expected);
            return expected.size();
        }
    }

    private static void checkExcuses(Rig rig, Map<String, JsonNode> forecast, String where) throws Exception {
        List<JsonNode> excused =
                forecast.values().stream().filter(row -> row.has("excuseEnds")).toList();
        NavigableSet<Instant> times = new TreeSet<>();
        excused.forEach(
                row -> times.addAll(List.of(time(row, "excuseEnds").minusMillis(500), time(row, "excuseEnds"))));
        for (Instant now : times) {
            Map<String, JsonNode> states = statesAfter(rig, now);
            for (JsonNode row : excused) {
                JsonNode state = states.get(subject(row));
                Instant ends = time(row, "excuseEnds");
                if (!now.isAfter(ends)) {
                    assertThat(state).as("%s, at %s: %s", where, now, row).isNotNull();
                    assertThat(state.has("since") && !state.has("until"))
                            .as("%s: whether the condition of %s holds at %s, in %s", where, row, now, state)
                            .isEqualTo(now.equals(ends));
                }
            }
        }
    }

    /** The rows once this instant has been judged, by rule and subject. */
    private static Map<String, JsonNode> statesAfter(Rig rig, Instant time) throws Exception {
        rig.feed(Feed.heartbeat(time.plusMillis(1)));
        rig.feed(Feed.heartbeat(time.plusMillis(2)));
        return rig.rows("rule-states").stream().collect(Collectors.toMap(ForecastTest::subject, row -> row));
    }

    private static String subject(JsonNode row) {
        return Stream.of("rule", "job", "group", "node")
                .map(field -> row.path(field).asText())
                .collect(Collectors.joining(" "));
    }

    private static Instant time(JsonNode row, String field) {
        return Instant.parse(row.get(field).asText());
    }
}
