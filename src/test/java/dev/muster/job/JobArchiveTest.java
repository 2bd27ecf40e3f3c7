package dev.muster.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.runtime.StageConfig;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A job that has ended is stored as one value, and must go on as if it had stayed in its tables. */
class JobArchiveTest {
    private static final String SETTINGS = "retention: 10m";
    private static final String SERVICE = "'groups':[{'count':2}]";
    private static final List<String> STREAMS =
            List.of("job-stats", "client-status", "job-coverage", "runs", "sla-violations", "disruption-decisions");

    private static Story finishedBatch() {
        return new Story()
                .add(0, "node", "'node':'n-0a'")
                .job(0, "'type':'batch'")
                .task(1, "0a", "running")
                .task(1, "1a", "running")
                .task(2, "0a", "succeeded")
                .task(2, "1a", "failed")
                .job(3, "'type':'batch','status':'dead'");
    }

    private static Story stoppedService() {
        return new Story()
                .job(0, SERVICE)
                .task(1, "0a", "running")
                .task(1, "1a", "running")
                .job(2, SERVICE + ",'stopped':true")
                .task(3, "0a", "killed");
    }

    private static Stream<List<String>> stories() {
        String request = "'job':'web','request':'r','changes':[{'instance':1,'reason':'maintenance'}]";
        return Stream.of(
                        finishedBatch()
                                .job(60, "'type':'batch'")
                                .task(61, "1b", "running")
                                .task(62, "1b", "succeeded")
                                .job(63, "'type':'system'"),
                        finishedBatch().job(60, "'deleted':true").task(61, "0a", "succeeded", "'deleted':true"),
                        stoppedService()
                                .add(60, "disruption", request)
                                .add(61, "disruption", request)
                                .job(700, SERVICE))
                .map(story -> story.add(1200, "heartbeat", "").lines());
    }

    /** A replay on RocksDB writes a key back only at a barrier, so without one it archives nothing. */
    @ParameterizedTest
    @MethodSource("stories")
    void shouldWriteTheSameRecordsWithAndWithoutTheArchive(List<String> lines) throws Exception {
        try (Rig never = Rig.onRocksDb(SETTINGS);
                Rig cached = Rig.onRocksDb(SETTINGS);
                Rig onHeap = new Rig(SETTINGS)) {
            for (String line : lines) {
                for (Rig rig : List.of(never, cached, onHeap)) {
                    rig.feed(line);
                }
                cached.checkpoint();
            }

            for (String stream : STREAMS) {
                assertThat(cached.output().records(stream))
                        .containsExactlyInAnyOrderElementsOf(never.output().records(stream));
                assertThat(onHeap.output().records(stream))
                        .containsExactlyInAnyOrderElementsOf(never.output().records(stream));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void shouldRestoreAnArchivedJobAndExpireItOnTime(boolean rocksDb) throws Exception {
        try (Rig rig = new Rig(new StageConfig("default", Rig.policy(SETTINGS), 1, 1, "test"), rocksDb)) {
            for (String line : finishedBatch().lines()) {
                rig.feed(line);
            }
            rig.pass(Duration.ofMinutes(1));
            assertThat(filled(rig)).containsExactly("finished-job");
            var rows = rig.rows("job-stats");

            rig.restore(UnaryOperator.identity());
            rig.pass(Duration.ofMinutes(1));

            assertThat(rig.repeats().bodies("job-stats")).hasSize(1);
            assertThat(rig.rows("job-stats")).isEqualTo(rows);
            assertThat(filled(rig)).containsExactly("finished-job");

            // Its alert lasts for a retention, and that record is then kept for another.
            rig.pass(Duration.ofMinutes(21));

            assertThat(rig.rows("job-stats")).isEmpty();
            assertThat(rig.rows("client-status")).isEmpty();
            assertThat(rig.filledByJob(Set.of("progress", "finished-job", "job-tally", "tasks", "agenda", "rows")))
                    .isEmpty();
        }
    }

    @Test
    void shouldMoveARevivedJobBackIntoItsTables() throws Exception {
        try (Rig rig = new Rig(SETTINGS)) {
            for (String line : stoppedService().lines()) {
                rig.feed(line);
            }
            assertThat(filled(rig)).containsExactly("finished-job");

            rig.feed(Story.line(60, "job", "'job':'web'," + SERVICE));

            assertThat(filled(rig)).containsExactlyInAnyOrder("job", "job-tally", "tasks", "job-instances");
            Fit.assertRows("revived", rig.rows("job-stats"), Story.wanted("'groups':{'default':{'available':1}}"));
        }
    }

    private static List<String> filled(Rig rig) throws Exception {
        return rig.filledByJob(Set.of("finished-job", "job", "job-tally", "tasks", "job-instances"));
    }
}
