package dev.muster.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.log.read.OutputReader;
import dev.muster.log.row.StreamName;
import dev.muster.runtime.StageConfig;
import dev.muster.testing.Output;
import dev.muster.testing.Replay;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What always holds, on seeded random histories. */
class PromisesTest {
    private static final int LENGTH = 200;
    private static final List<String> ANY_ORDER =
            List.of("job-stats", "client-status", "job-coverage", "node-status", "node-specs", "device-stats");

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("muster.seeds", 12));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void shouldEqualARecountAfterEveryUpdate(long seed) throws Exception {
        Recount recount = new Recount();
        try (Rig rig = new Rig("")) {
            for (String line : History.of(seed, LENGTH)) {
                rig.feed(line);
                recount.add(line);
                assertEqualsRecount(rig::rows, recount, line);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void shouldEndInTheSameRowsInAnyOrderAndAnyNumberOfTimes(long seed) throws Exception {
        List<String> lines = History.of(seed, LENGTH);
        Output ordered = Rig.replay(lines, "");
        Output shuffled = Rig.replay(History.twiceAndShuffled(lines, seed), "");

        Recount recount = new Recount();
        lines.forEach(recount::add);
        assertEqualsRecount(shuffled::rows, recount, "shuffled");
        ANY_ORDER.forEach(
                stream -> assertThat(timeless(shuffled, stream)).containsExactlyElementsOf(timeless(ordered, stream)));
    }

    /** Leaves out what rests on excuses and planned shutdowns, which depend on when each update came. */
    private static List<JsonNode> timeless(Output output, String stream) {
        List<String> timed = stream.equals("job-coverage")
                ? List.of("state", "desired", "unavailable", "maxUnavailable", "outageAllowed")
                : List.of("state");
        List<JsonNode> rows = output.bodies(stream);
        rows.forEach(row -> row.path("groups").forEach(group -> ((ObjectNode) group).remove(timed)));
        return rows;
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void shouldWriteNothingForAnUpdateThatChangesNothing(long seed) throws Exception {
        List<String> lines = History.of(seed, LENGTH);
        List<String> doubled =
                lines.stream().flatMap(line -> Stream.of(line, line)).toList();

        assertThat(Rig.replay(doubled, "").all())
                .containsExactlyElementsOf(Rig.replay(lines, "").all());
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void shouldGiveTheSameViolationsAtAnySpeed(long seed) throws Exception {
        List<String> lines = History.of(seed, LENGTH);
        try (Rig fast = new Rig("retention: 20m")) {
            for (String line : lines) {
                fast.feedAhead(line);
            }
            fast.end();

            Output slow = Rig.replay(lines, "retention: 20m");
            assertThat(episodes(fast.output())).isNotEmpty().containsExactlyInAnyOrderElementsOf(episodes(slow));
        }
    }

    @Test
    @Tag("slow")
    void shouldGiveTheSameViolationsAndRowsAtParallelismOneAndFour() {
        List<String> lines = seeds().boxed()
                .flatMap(seed -> History.of(seed, LENGTH).stream())
                .sorted(Comparator.comparingLong(
                        line -> Output.json(line).get("time").asLong()))
                .toList();

        Output one = Replay.run(lines, "", 1);
        Output four = Replay.run(lines, "", 4);

        assertThat(episodes(one).stream()
                        .map(episode -> episode.get("rule").asText())
                        .distinct())
                .contains(
                        "availability",
                        "coverage",
                        "crash-loop",
                        "pending",
                        "batch-failed",
                        "node-down",
                        "device-unhealthy");
        assertThat(episodes(four)).containsExactlyInAnyOrderElementsOf(episodes(one));
        Recount recount = new Recount();
        lines.forEach(recount::add);
        assertEqualsRecount(four::rows, recount, "parallelism 4");
        List.of("runs", "parent-stats")
                .forEach(stream -> assertThat(four.bodies(stream)).isEqualTo(one.bodies(stream)));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void shouldLeaveNoStateTimerOrRowAfterTheRetention(long seed) throws Exception {
        List<String> lines = new ArrayList<>(History.of(seed, LENGTH));
        lines.addAll(History.teardown(seed, lines));
        try (Rig rig = new Rig(seed % 2 == 0 ? "retention: 2h" : "retention: 5m")) {
            for (String line : lines) {
                rig.feed(line);
            }
            assertThat(rig.leftovers()).filteredOn(entries -> entries > 0).hasSizeGreaterThan(1);

            // An alert on a parent can last for a retention, and its record is then kept for another.
            rig.pass(Duration.ofHours(4).plusMinutes(1));

            assertThat(rig.leftovers()).filteredOn(entries -> entries > 0).hasSizeLessThan(2);
            // One stage keeps the day's SLA figures until midnight, in case their group comes back.
            rig.pass(Duration.ofDays(1));

            assertThat(rig.leftovers()).containsOnly(0);
            for (StreamName streamName : StreamName.results()) {
                assertThat(rig.rows(streamName.toString()).isEmpty())
                        .as(streamName.toString())
                        .isEqualTo(streamName != StreamName.RUNS && streamName != StreamName.SLA_STATS);
            }
            assertThat(rig.rows("runs")).allMatch(run -> run.has("ended"));
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    @Tag("slow")
    void shouldNotChangeARecordByRestoringInMidStream(long seed) throws Exception {
        List<String> lines = History.of(seed, LENGTH);
        try (Rig undisturbed = new Rig("retention: 30m");
                Rig restored = new Rig("retention: 30m")) {
            for (int i = 0; i < lines.size(); i++) {
                for (Rig rig : List.of(undisturbed, restored)) {
                    // Some events are still waiting for the watermark when the snapshot is taken.
                    if (i % 10 < 5) {
                        rig.feed(lines.get(i));
                    } else {
                        rig.feedAhead(lines.get(i));
                    }
                }
                if (i % 50 == 49) {
                    // A checkpoint ends the merging of rows, with or without a restore.
                    undisturbed.checkpoint();
                    restored.restore(
                            config -> new StageConfig(config.cluster(), config.policy(), 0, 2, config.destination()));
                }
            }
            undisturbed.end();
            restored.end();

            assertThat(restored.output().all())
                    .containsExactlyInAnyOrderElementsOf(undisturbed.output().all());
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void shouldRepeatEveryCurrentRowBeforeTheFirstWatermarkAfterARestore(long seed) throws Exception {
        try (Rig rig = new Rig("")) {
            for (String line : History.of(seed, LENGTH)) {
                rig.feed(line);
            }
            int written = rig.output().all().size();

            rig.restore(config -> config);
            rig.pass(Duration.ZERO);

            List<JsonNode> all = rig.output().all();
            Output again = new Output(
                    Stream.concat(rig.repeats().all().stream(), all.stream().skip(written))
                            .toList());
            for (StreamName streamName : OutputReader.STATE) {
                // Of an episode that has ended the state holds only a digest.
                List<JsonNode> rows = new ArrayList<>(rig.output().bodies(streamName.toString()));
                rows.removeIf(row -> row.has("resolvedAt"));
                assertThat(again.bodies(streamName.toString())).containsExactlyElementsOf(rows);
            }
        }
    }

    private static List<JsonNode> episodes(Output output) {
        return output.records("sla-violations").stream()
                .<JsonNode>map(record -> record.<ObjectNode>deepCopy().remove(List.of("epoch")))
                .toList();
    }

    private static void assertEqualsRecount(Function<String, List<JsonNode>> rows, Recount recount, String when) {
        recount.rows().forEach((stream, wanted) -> {
            Map<String, JsonNode> found = new TreeMap<>();
            rows.apply(stream)
                    .forEach(row -> found.put(
                            row.path("job").asText() + " " + row.path("node").asText(), row));
            assertThat(found.keySet()).as("%s after %s", stream, when).isEqualTo(wanted.keySet());
            wanted.forEach((key, want) -> assertThat(Fit.fits(found.get(key), want))
                    .withFailMessage(() -> "After %s%n%s%nshould have %s".formatted(when, found.get(key), want))
                    .isTrue());
        });
    }
}
