package dev.muster.scheduler.nomad.live;

import static dev.muster.scheduler.nomad.Events.allocation;
import static dev.muster.scheduler.nomad.Events.frame;
import static dev.muster.scheduler.nomad.Events.job;
import static dev.muster.scheduler.nomad.Events.json;
import static dev.muster.scheduler.nomad.Events.node;
import static dev.muster.scheduler.nomad.Events.recorded;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.input.update.SourceStatus;
import dev.muster.input.update.Update;
import dev.muster.log.row.SourceState;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The faults of one server among several that real ones cannot be made to show. */
@Tag("slow")
class FailoverTest {
    private StubNomad first;
    private StubNomad second;

    @BeforeEach
    void start() throws IOException {
        first = new StubNomad();
        second = new StubNomad();
        for (StubNomad server : List.of(first, second)) {
            server.nodes.put("n1", node(5, "n1"));
            server.jobs.put("web", job(10, 0, 1));
            server.allocations.put("a", allocation(12, "a"));
        }
    }

    @AfterEach
    void stop() {
        first.close();
        second.close();
    }

    private Watcher watch(Map<String, String> settings, NomadSplit from) {
        Map<String, Object> options = new HashMap<>(settings);
        options.put("nomad.url", List.of(first.url(), second.url()));
        return new Watcher(options, Map.of(), from);
    }

    /** Watches until the first server's stream has brought index 25. */
    private Watcher watch(Map<String, String> settings) throws IOException {
        Watcher watcher = watch(settings, NomadSplit.START);
        watcher.awaitCaughtUp();
        write(25);
        first.send(frame(25, allocation(25, "a")) + "\n");
        watcher.awaitCaughtUp();
        return watcher;
    }

    private void write(long index) {
        first.index = index;
        second.index = index;
    }

    private void awaitMove(Watcher watcher) {
        watcher.await("a stream from the second server", () -> second.count("index=") > 0);
    }

    private static void assertNothingWasLost(Watcher watcher) {
        watcher.awaitCaughtUp();
        assertThat(watcher.sourceStatus().gaps()).isZero();
        assertThat(watcher.sourceStatuses()).extracting(SourceStatus::state).doesNotContain(SourceState.STALE);
        assertThat(watcher.sourceStatuses()).extracting(SourceStatus::source).containsOnly("Nomad");
    }

    @Test
    void shouldLeaveAServerThatIsCutOffAndResumeAtItsIndex() throws IOException {
        try (Watcher watcher = watch(Map.of())) {
            first.answers.put("/v1/nodes", 500);

            awaitMove(watcher);

            assertThat(second.count("index=25")).isEqualTo(1);
            assertNothingWasLost(watcher);
        }
    }

    @Test
    void shouldLeaveAServerWhoseStreamStalls() throws IOException {
        try (Watcher watcher = watch(Map.of())) {
            write(30);

            awaitMove(watcher);

            assertNothingWasLost(watcher);
        }
    }

    @Test
    void shouldLeaveAServerWhoseStreamKeepsSendingButLags() throws IOException {
        try (Watcher watcher = watch(Map.of())) {
            write(30);

            watcher.await("a stream from the second server", () -> {
                boolean moved = second.count("index=") > 0;
                first.trySend(frame(25, allocation(25, "a")) + "\n");
                return moved;
            });

            assertThat(watcher.sourceStatuses())
                    .extracting(SourceStatus::problem)
                    .contains("the event stream is behind the leader");
        }
    }

    @Test
    void shouldNotTakeADeposedLeadersOldIndexForARestore() throws IOException {
        try (Watcher watcher = watch(Map.of())) {
            second.index = 20;
            first.close();
            watcher.await("a whole probe", () -> second.count("/v1/namespaces") > 0);
            second.index = 25;

            awaitMove(watcher);

            assertNothingWasLost(watcher);
        }
    }

    @Test
    void shouldStayLiveWhenARoutineListingFailsAtOneServer() throws IOException {
        try (Watcher watcher = watch(Map.of("nomad.relist", "1ms"))) {
            first.answers.put("resources=true", 500);

            awaitMove(watcher);

            assertNothingWasLost(watcher);
        }
    }

    @Test
    void shouldRepeatAPollersCallAtTheNextServer() throws IOException {
        for (StubNomad server : List.of(first, second)) {
            server.nodes.put("n2", json(recorded("node.json")).put("ID", "n2"));
            server.answers.put("/v1/client/stats", recorded("client-stats-null-stats.json"));
        }
        try (Watcher watcher = watch(Map.of("nomad.deviceStatsInterval", "1ms"))) {
            first.close();

            watcher.await("polls of the second server", () -> second.count("/v1/client/stats") > 1);

            assertThat(watcher.all(Update::devices))
                    .isNotEmpty()
                    .allMatch(sample -> sample.readings().size() == 3);
        }
    }

    @Test
    void shouldNeverReadAnotherClusterAlsoAfterARestart() throws IOException {
        second.members = StubNomad.members("other");
        String mismatch = "it belongs to another cluster than " + first.url();
        String risk = second.url() + " cannot take over: " + mismatch;
        NomadSplit stopped;
        try (Watcher watcher = watch(Map.of())) {
            assertThat(watcher.awaitRisk()).isEqualTo(risk);
            stopped = watcher.checkpoint();
        }
        first.close();

        try (Watcher watcher = watch(Map.of(), stopped)) {
            assertThat(watcher.awaitProblem())
                    .isEqualTo(first.url() + ": Nomad does not accept connections; " + second.url() + ": " + mismatch);
            assertThat(watcher.sourceStatuses()).extracting(SourceStatus::risk).containsOnly(risk);
            assertThat(watcher.news()).isEmpty();
        }
    }

    @Test
    void shouldSayThatNoOtherServerCouldTakeOver() throws IOException {
        second.close();

        try (Watcher watcher = watch(Map.of(), NomadSplit.START)) {
            assertThat(watcher.awaitRisk()).isEqualTo("no other URL than " + first.url() + " could take over");
        }
    }

    @Test
    void shouldPassOverAServerThatAnswersButDoesNotStream() {
        first.answers.put("/v1/event/stream", "");

        try (Watcher watcher = watch(Map.of(), NomadSplit.START)) {
            assertNothingWasLost(watcher);
        }
    }

    @Test
    void shouldReadOnButSaySoIfAProxyHidesTheServersAndTheToken() {
        first.answers.putAll(Map.of("/v1/agent/", 404, "/v1/acl/", 404));

        try (Watcher watcher = Watcher.of(first.url(), Map.of("NOMAD_TOKEN", "t0ken"))) {
            watcher.await("both findings", () -> watcher.awaitRisk().contains("token"));

            assertThat(watcher.sourceStatus())
                    .extracting(SourceStatus::state, SourceStatus::risk)
                    .containsExactly(
                            SourceState.LIVE,
                            "Nomad's servers cannot be counted: Nomad answers with status 404; "
                                    + "the Nomad token's expiry cannot be read: Nomad answers with status 404");
        }
    }
}
