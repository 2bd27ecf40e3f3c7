package dev.muster.scheduler.peloton;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.job.Rig;
import dev.muster.log.row.GroupStats;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.RunRow;
import dev.muster.log.row.ViolationRow;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.violation.Rule;
import dev.muster.testing.Output;
import dev.muster.testing.Replay;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the sample through the whole job. It is constructed from Peloton's source, not recorded. */
class PelotonSampleTest {
    private static final List<String> SAMPLE = Replay.resource("schedulers/peloton.ndjson.gz");
    private static Output output;

    @BeforeAll
    static void replay() throws Exception {
        output = Rig.replayWhole(SAMPLE, "rules: {availability: {for: 0s}}");
    }

    @Test
    void shouldFindOneEpisodeWhereTheDrainAndTheCrashOverlap() {
        assertThat(output.records("rejects")).isEmpty();
        assertThat(output.rows(ViolationRow.class))
                .singleElement()
                .returns(Rule.AVAILABILITY, ViolationRow::rule)
                .returns(Instant.parse("2026-03-02T10:05:05.120Z"), ViolationRow::since)
                .returns(Instant.parse("2026-03-02T10:05:19.607Z"), ViolationRow::until)
                .returns(1, ViolationRow::maxUnavailable)
                .returns(Map.of("maintenance", 1, "failure", 1), ViolationRow::causes);
    }

    @Test
    void shouldEndOnVersionTwoWithoutTheStoppedInstance() {
        JobStatsRow job = output.rows(JobStatsRow.class).get(0);

        assertThat(job)
                .returns("checkout", JobStatsRow::name)
                .returns(2L, JobStatsRow::specVersion)
                .returns(0, JobStatsRow::pending);
        assertThat(job.groups().get("default")).returns(2, GroupStats::desired).returns(2, GroupStats::available);
        assertThat(output.rows(RunRow.class))
                .extracting(RunRow::instance, RunRow::specVersion, RunRow::state, RunRow::reason)
                .containsExactly(
                        tuple(0, 1L, TaskState.KILLED, Reason.MAINTENANCE),
                        tuple(0, 1L, TaskState.KILLED, Reason.UPDATE),
                        tuple(0, 2L, TaskState.RUNNING, null),
                        tuple(1, 1L, TaskState.FAILED, Reason.FAILURE),
                        tuple(1, 1L, TaskState.KILLED, Reason.UPDATE),
                        tuple(1, 2L, TaskState.RUNNING, null),
                        tuple(2, 1L, TaskState.KILLED, Reason.UPDATE),
                        tuple(2, 2L, TaskState.KILLED, Reason.REQUEST));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void shouldEndTheSameWhenResponsesAreRepeatedAndShuffled(long seed) throws Exception {
        List<String> lines = new ArrayList<>(SAMPLE);
        lines.addAll(SAMPLE);
        Collections.shuffle(lines, new Random(seed));

        Output shuffled = Rig.replayWhole(lines, "");

        for (String stream : List.of("job-stats", "client-status")) {
            assertThat(shuffled.bodies(stream)).isNotEmpty().isEqualTo(output.bodies(stream));
        }
    }

    @Test
    void shouldQuoteWhyThePodFailed() {
        assertThat(output.rows(RunRow.class)).extracting(RunRow::message).contains("Command exited with status 1");
        assertThat(output.rows(ViolationRow.class).get(0).summary()).contains("Command exited with status 1");
    }
}
