package dev.muster.cli;

import static dev.muster.view.Given.END;
import static dev.muster.view.Given.NASTY;
import static dev.muster.view.Given.NASTY_SHOWN;
import static dev.muster.view.Given.batch;
import static dev.muster.view.Given.ended;
import static dev.muster.view.Given.group;
import static dev.muster.view.Given.job;
import static dev.muster.view.Given.node;
import static dev.muster.view.Given.on;
import static dev.muster.view.Given.service;
import static dev.muster.view.Given.source;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.log.row.Row;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.StreamName;
import dev.muster.state.cluster.JobType;
import dev.muster.view.Given;
import dev.muster.view.SourcesTicker;
import dev.muster.view.WrittenOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DrainCheckCommandTest {
    private static final int SAFE = 0;
    private static final int UNSAFE = 1;
    private static final int UNKNOWN = 3;

    @TempDir
    Path folder;

    private WrittenOutput output;

    @BeforeEach
    void writeOutput() {
        output = new WrittenOutput(folder)
                .write(ended(), node("a").build(), node("b").build(), node("c").build());
    }

    private Called check(String... args) {
        return Called.call(new DrainCheckCommand(), folder, args);
    }

    private Called atTheEnd(String nodes) {
        return check(("--allow-stale " + nodes).split(" "));
    }

    private void webOnAAndB() {
        output.write(
                service("web", 2, 2, 1),
                on("web", "a", 1).build(),
                on("web", "b", 1).build());
    }

    /** Each of a, b and c is "serving/reserved"; c is draining. */
    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "within budget,                    2, 1,  1/0, 1/0, 0/0, a,   0",
        "safe alone but not together,      2, 1,  1/0, 1/0, 0/0, a b, 1",
        "one node named twice,             2, 1,  1/0, 1/0, 0/0, a name-a, 0",
        "two on one node,                  2, 1,  2/0, 0/0, 0/0, a,   1",
        "a drain under way counts,         2, 1,  1/0, 0/0, 1/0, a,   1",
        "the draining node itself,         2, 1,  1/0, 0/0, 1/0, c,   0",
        "a reservation counts,             2, 1,  1/0, 1/1, 0/0, a,   1",
        "a reservation here counts once,   2, 1,  1/1, 1/0, 0/0, a,   0",
        "reserved and draining counts once, 3, 2, 1/0, 1/0, 1/1, a,   0",
        "a failure counts,                 3, 1,  1/0, 1/0, 0/0, a,   1",
        "a budget of 0 refuses,            1, 0,  1/0, 0/0, 0/0, a,   1",
        "no limit,                         2,  ,  1/0, 1/0, 0/0, a b, 0",
        "surplus leaves for free,          2, 0,  1/0, 2/0, 0/0, a,   0",
        "but no more than the surplus,     2, 0,  1/0, 2/0, 0/0, b,   1",
        "a stopped job,                    0, 0,  2/0, 0/0, 0/0, a,   0",
        "over budget and serving here,     5, 1,  1/0, 1/0, 0/0, a,   1",
        "over budget but not serving here, 5, 1,  0/0, 1/0, 1/0, a,   0"
    })
    void shouldApplyTheBudget(
            String story, int desired, Integer budget, String a, String b, String c, String nodes, int exit) {
        int available = 0;
        int reserved = 0;
        for (Map.Entry<String, String> node : Map.of("a", a, "b", b, "c", c).entrySet()) {
            int[] counts = Stream.of(node.getValue().split("/"))
                    .mapToInt(Integer::parseInt)
                    .toArray();
            output.write(on("web", node.getKey(), counts[0])
                    .reserved(Map.of("main", counts[1]))
                    .build());
            available += counts[0];
            reserved += counts[1];
        }
        output.write(
                node("c").draining(true).build(),
                job("web", JobType.SERVICE, group(desired, available, reserved, budget))
                        .build());

        assertThat(atTheEnd(nodes).exit()).as(story).isEqualTo(exit);
    }

    @Test
    void shouldNameEachBlockingJobWithItsFigures() {
        webOnAAndB();
        output.write(
                node("a").draining(true).build(),
                batch("report").build(),
                on("report", "b", 1).build());

        assertThat(atTheEnd("name-b").out())
                .startsWith("UNSAFE to drain name-b.\nCluster default. Replay")
                .endsWith("""
                With --allow-stale this answer is about that time, not about now.
                Counted as already draining: name-a.
                Batch work there may be interrupted: default/report.
                Room elsewhere is not known for: default/web (main).

                Over budget or not serving after the drain
                JOB          GROUP  DESIRED  AVAILABLE  UNAVAILABLE  BUDGET  BECAUSE
                default/web  main   2        2 -> 0     0 -> 2       1       1 here, 1 on draining nodes
                """);
        JsonNode json = atTheEnd("b --json").json();
        assertThat(json.get("verdict").asText()).isEqualTo("unsafe");
        assertThat(json.at("/blocking/0/unavailableAfter").asInt()).isEqualTo(2);
    }

    @Test
    void shouldAnswerOnceTheDataIsNewerThanTheQuestion() throws InterruptedException {
        webOnAAndB();
        try (SourcesTicker unused = new SourcesTicker(output, Given::live)) {
            assertThat(check("a").exit()).isEqualTo(SAFE);
            assertThat(check("a", "b").exit()).isEqualTo(UNSAFE);
            assertThat(check("--timeout", "1d", "typo").exit()).isEqualTo(UNKNOWN);
        }
    }

    @ParameterizedTest(name = "last written {0} s from now")
    @ValueSource(ints = {0, 20})
    void shouldNotTrustAMusterThatHasStopped(int clockAhead) {
        webOnAAndB();
        output.write(source(SourceState.LIVE, Instant.now().plusSeconds(clockAhead)));

        Called called = check("--timeout", "500ms", "a");
        assertThat(called.exit()).isEqualTo(UNKNOWN);
        assertThat(called.out()).contains("newer than the start of this check");
    }

    @ParameterizedTest
    @EnumSource(names = {"STALE", "CATCHING_UP"})
    void shouldNotTrustASourceThatIsNotLive(SourceState state) throws InterruptedException {
        webOnAAndB();
        try (SourcesTicker unused = new SourcesTicker(output, () -> source(state, Instant.now()))) {
            assertThat(check("--timeout", "700ms", "a").exit()).isEqualTo(UNKNOWN);
        }
    }

    @Test
    void shouldAllowOnlyTheJobThatIsNamedInFull() {
        webOnAAndB();
        assertThat(atTheEnd("--allow we --allow gone a b").exit()).isEqualTo(UNSAFE);
        assertThat(atTheEnd("--allow web a b").out()).startsWith("SAFE").contains("Over budget, but allowed");

        output.write(
                job("web", JobType.SERVICE, group(0, 0, 0, 0)).namespace("test").build());
        assertThat(atTheEnd("--allow web a b").out()).contains("UNKNOWN", "fits 2 jobs: default/web and test/web");
        assertThat(atTheEnd("--allow test/web a b").exit()).isEqualTo(UNSAFE);
        assertThat(atTheEnd("--allow default/web a b").exit()).isEqualTo(SAFE);
    }

    @Test
    void shouldAskAgainUntilItIsSafe() throws Exception {
        output.write(service("web", 2, 1, 1), on("web", "a", 1).build());
        try (SourcesTicker unused = new SourcesTicker(output, Given::live)) {
            CompletableFuture<Called> patient = CompletableFuture.supplyAsync(() -> check("--wait", "2m", "a"));
            assertThat(check("--wait", "1500ms", "a").exit()).isEqualTo(UNSAFE);
            assertThat(patient).isNotDone();

            webOnAAndB();
            assertThat(patient.get().exit()).isEqualTo(SAFE);
        }
    }

    @Test
    void shouldNeedFreshDataForEachQuestionOfAWait() throws InterruptedException {
        output.write(service("web", 2, 1, 1), on("web", "a", 1).build());
        CompletableFuture<Called> patient;
        try (SourcesTicker unused = new SourcesTicker(output, Given::live)) {
            patient = CompletableFuture.supplyAsync(() -> check("--wait", "2s", "--timeout", "500ms", "a"));
            assertThat(check("a").exit()).isEqualTo(UNSAFE);
        }

        assertThat(patient.join().out()).contains("UNKNOWN", "newer than the start of this check");
    }

    @Test
    void shouldNotWaitForAReplay() {
        webOnAAndB();

        Called called = check("--timeout", "1d", "a");
        assertThat(called.exit()).isEqualTo(UNKNOWN);
        assertThat(called.out()).contains("--allow-stale");
        assertThat(atTheEnd("--wait 1d a b").exit()).isEqualTo(UNSAFE);
    }

    @Test
    void shouldKnowNothingWithoutASourcesRowEvenIfStaleIsAllowed() throws IOException {
        Files.delete(output.file(StreamName.SOURCES));

        assertThat(atTheEnd("a").exit()).isEqualTo(UNKNOWN);
    }

    static Stream<List<Row>> contradictions() {
        return Stream.of(
                List.of(service("web", 2, 2, 2), on("web", "b", 1).build()),
                List.of(service("web", 2, 1, 2), on("web", "a", 2).build()),
                List.of(
                        service("web", 1, 1, 0),
                        on("web", "a", 1).reserved(Map.of("main", 1)).build()),
                List.of(
                        service("web", 1, 0, 0),
                        on("web", "a", 1).serving(Map.of("other", 1)).build()),
                List.of(on("web", "a", 1).build()),
                List.of(node("a").jobs(List.of("default/web")).build()));
    }

    @ParameterizedTest
    @MethodSource("contradictions")
    void shouldAnswerUnknownFromRowsThatDisagree(List<Row> rows) {
        output.write(END, rows);

        Called called = atTheEnd("a");
        assertThat(called.exit()).isEqualTo(UNKNOWN);
        assertThat(called.out()).contains("default/web");
    }

    @Test
    void shouldTakeNoPrefixButAShortUuid() {
        String uuid = "5f0c1d2e-0000-4000-8000-000000000001";
        output.write(
                node("rack-10").build(),
                node(uuid).name("twin").build(),
                node("d").name("twin").build());

        assertThat(atTheEnd("rack-1").out()).contains("UNKNOWN", "no node \"rack-1\" is known");
        assertThat(atTheEnd("twin").out()).contains("UNKNOWN", "fits 2 nodes: " + uuid + " and d");
        assertThat(atTheEnd("5f0c1d2e").exit()).isEqualTo(SAFE);
    }

    @Test
    void shouldKnowANodeOnlyByItsTasksAndKeepNamesAsText() {
        output.write(
                service(NASTY, 1, 1, 0),
                on(NASTY, "agent-7", 1).nodeName("host-7").build());

        Called called = atTheEnd("host-7");
        assertThat(called.exit()).isEqualTo(UNSAFE);
        assertThat(called.out()).contains(NASTY_SHOWN).doesNotContain("\u001b");
    }

    @Test
    void shouldIgnoreADeadClusterThatHoldsNoneOfTheNodes() throws InterruptedException {
        webOnAAndB();
        new WrittenOutput(folder, "west", 9)
                .write(source(SourceState.LIVE, END), node("w").build());
        try (SourcesTicker unused = new SourcesTicker(output, Given::live)) {
            assertThat(check("a").exit()).isEqualTo(SAFE);
            assertThat(check("--timeout", "500ms", "a", "w").exit()).isEqualTo(UNKNOWN);
        }
    }
}
