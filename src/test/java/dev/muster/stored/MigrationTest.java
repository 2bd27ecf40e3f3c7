package dev.muster.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.state.cluster.Job;
import dev.muster.state.nomad.JobNote;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.util.AbstractStreamOperatorTestHarness;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Restores single stages from the stored savepoints, at moments that a whole job does not let a test pick. */
class MigrationTest {
    private static final Instant LATER = Instant.parse("2031-01-01T00:00:00Z");

    @TempDir
    static Path scratch;

    /** A live job whose source is down takes checkpoints, but has no watermark and so loads no key. */
    @ParameterizedTest(name = "{2} of release {0}, {1}, on RocksDB: {3}")
    @CsvSource({
        "1, replay, by-job,   false",
        "1, live,   by-job,   true",
        "2, replay, by-job,   true",
        "2, live,   by-job,   false",
        "1, replay, by-node,  false",
        "1, live,   coverage, false",
        "1, replay, coverage, true",
        "1, replay, coverage, false",
        "1, live, by-parent, true",
        "2, live, by-parent, false"
    })
    void shouldLoseNothingToACheckpointBeforeTheKeysAreMigrated(
            String release, String story, String uid, boolean rocksDb) throws Exception {
        OperatorSubtaskState stored = stored(release, story, uid);
        OperatorSubtaskState halfway;
        List<String> undisturbed;
        try (Stage stage = new Stage(uid, rocksDb, stored)) {
            halfway = stage.checkpoint();
            undisturbed = stage.outputAt(LATER);
        }

        try (Stage stage = new Stage(uid, rocksDb, halfway)) {
            assertThat(stage.outputAt(LATER)).isNotEmpty().isEqualTo(undisturbed);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "2"})
    void shouldKeepWhatNomadsFormatRememberedOfAJob(String release) throws Exception {
        try (Stage stage = new Stage("by-job", false, stored(release, "live", "by-job"))) {
            stage.outputAt(LATER);
            stage.checkpoint();

            assertThat(stage.values("job", Job.class))
                    .allMatch(job -> job.note() == null || !job.note().startsWith("N"))
                    .anyMatch(job -> JobNote.of(job).createIndex() > 0);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void shouldHandTheSystemJobsOverOnlyOnce(boolean rocksDb) throws Exception {
        OperatorSubtaskState migrated;
        try (Stage stage = new Stage("coverage", rocksDb, stored("1", "replay", "coverage"))) {
            assertThat(stage.outputAt(LATER)).anyMatch(event -> event.contains("\"migrated\""));
            migrated = stage.checkpoint();
        }

        try (Stage stage = new Stage("coverage", rocksDb, migrated)) {
            assertThat(stage.outputAt(LATER)).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "intake",
                "by-job",
                "by-node",
                "coverage",
                "by-system-job",
                "schedules",
                "by-parent",
                "sla",
                "freshness"
            })
    void shouldNotAskTheJobManagerAtAFreshStartOrAtARestoreOfTodaysState(String uid) throws Exception {
        OperatorSubtaskState state;
        try (Stage fresh = new Stage(uid, false, null)) {
            state = fresh.checkpoint();
        }

        try (Stage restored = new Stage(uid, false, state)) {
            assertThat(restored.checkpoint().getManagedOperatorState())
                    .flatMap(handle -> handle.getStateNameToPartitionOffsets().keySet())
                    .contains("epoch")
                    .doesNotContain("draining-nodes");
        }
    }

    /** The state of all the stage's subtasks, for one. */
    private static OperatorSubtaskState stored(String release, String story, String uid) throws Exception {
        Path savepoint = Fixture.unpack(
                        Fixture.RELEASES.resolve(release).resolve(story + ".zip"),
                        Files.createTempDirectory(scratch, story))
                .savepoint();
        OperatorState operator = Census.operators(savepoint).stream()
                .filter(each -> each.getOperatorUid().equals(Optional.of(uid)))
                .findAny()
                .orElseThrow();
        OperatorSubtaskState all = AbstractStreamOperatorTestHarness.repackageState(
                operator.getStates().toArray(OperatorSubtaskState[]::new));
        return AbstractStreamOperatorTestHarness.repartitionOperatorState(
                all, operator.getMaxParallelism(), operator.getParallelism(), 1, 0);
    }
}
