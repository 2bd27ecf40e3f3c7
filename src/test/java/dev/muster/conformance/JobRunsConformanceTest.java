package dev.muster.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.input.update.Update;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.RunRow;
import dev.muster.state.Stamp;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.JobStatus;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Outcome;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import dev.muster.testing.OneJob;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Sends each operation to the job's ledger as the update that it amounts to, and reads the answer from its rows.
 *
 * <p>Muster has one outcome for Armada's three terminal flags, one flag for its two kinds of cancel request, and no
 * {@code queuedVersion}. So the {@code job} fields are checked as far as a row shows them.
 */
class JobRunsConformanceTest {
    private static final JobId ID = new JobId("default", "j");

    @TestFactory
    Stream<DynamicTest> shouldKeepRunsAsArmadaDoes() {
        return Vectors.check(
                Vectors.load("job-runs").stream().filter(vector -> !keepsAStaleLatestRun(vector)), vector -> {
                    OneJob job = play(vector.input());

                    JsonNode expected = vector.expected();
                    JsonNode fields = expected.get("job");
                    JobStatsRow stats = job.stats();
                    assertThat(stats)
                            .returns(expected.get("numRuns").intValue(), JobStatsRow::runCount)
                            .returns(expected.get("numAttempts").intValue(), JobStatsRow::attempts)
                            .returns(expected.get("numReturned").intValue(), JobStatsRow::returned)
                            .returns(expected.get("inTerminalState").booleanValue(), JobStatsRow::terminal)
                            .returns(fields.get("queue").asText(), JobStatsRow::queue)
                            .returns(fields.get("jobSet").asText(), JobStatsRow::parent)
                            .returns(time(fields.get("created")), JobStatsRow::created)
                            .returns(fields.get("priority").longValue(), JobStatsRow::priority)
                            .returns(fields.get("requestedPriority").longValue(), JobStatsRow::requestedPriority)
                            .returns(fields.get("queued").booleanValue(), JobStatsRow::queued)
                            .returns(cancelRequested(fields), JobStatsRow::cancelRequested);
                    assertThat(stats.latestRun() != null)
                            .isEqualTo(expected.get("hasRuns").booleanValue());
                    JsonNode latest = expected.get("latestRun");
                    assertThat(stats.latestRun()).isEqualTo(latest.path("id").textValue());
                    if (!latest.isNull()) {
                        assertThat(job.runs())
                                .filteredOn(run -> run.task().equals(stats.latestRun()))
                                .singleElement()
                                .returns(time(latest.get("created")), RunRow::created)
                                .returns(latest.get("returned").booleanValue(), RunRow::returned)
                                .returns(latest.get("runAttempted").booleanValue(), RunRow::attempted);
                    }
                });
    }

    /**
     * When a run's creation time falls, Armada keeps the old copy as the latest run, which no recount can give. That
     * leaves out {@code created-lowered-leaves-stale-latest} and {@code created-lowered-keeps-high-water-mark}.
     */
    private static boolean keepsAStaleLatestRun(Vectors.Case vector) {
        Map<String, Long> created = new HashMap<>();
        for (JsonNode op : vector.input().get("ops")) {
            long time = op.path("created").longValue();
            Long before = created.put(op.path("id").asText(), time);
            if (before != null && time < before) {
                return vector.name().startsWith("quirk/");
            }
        }
        return false;
    }

    private static OneJob play(JsonNode input) {
        OneJob job = new OneJob();
        ObjectNode fields = input.get("job").deepCopy();
        Stamp stamp = new Stamp(0, Instant.EPOCH);
        job.apply(Update.of(record(fields, stamp)));
        fields.set("requestedPriority", fields.get("priority"));
        for (JsonNode op : input.get("ops")) {
            stamp = new Stamp(0, stamp.time().plusMillis(1));
            if (op.get("op").asText().equals("set")) {
                fields.set(op.get("field").asText(), op.get("value"));
                job.apply(Update.of(record(fields, stamp)));
            } else {
                job.apply(Update.of(Task.of(ID, op.get("id").asText(), stamp, TaskState.RUNNING)
                        .instance(0)
                        .created(time(op.get("created")))
                        .returned(op.get("returned").booleanValue())
                        .attempted(op.get("runAttempted").booleanValue())
                        .build()));
            }
        }
        return job;
    }

    private static Job record(JsonNode fields, Stamp stamp) {
        Outcome outcome = Stream.of(Outcome.values())
                .filter(flag -> fields.path(flag.toString()).booleanValue())
                .findFirst()
                .orElse(null);
        return Job.of(ID, stamp)
                .type(JobType.BATCH)
                .status(outcome == null ? JobStatus.RUNNING : JobStatus.DEAD)
                .outcome(outcome)
                .queue(fields.get("queue").asText())
                .parent(fields.get("jobSet").asText())
                .created(time(fields.get("created")))
                .priority(fields.get("priority").longValue())
                .requestedPriority(
                        fields.has("requestedPriority")
                                ? fields.get("requestedPriority").longValue()
                                : null)
                .queued(fields.get("queued").booleanValue())
                .cancelRequested(cancelRequested(fields))
                .build();
    }

    private static boolean cancelRequested(JsonNode fields) {
        return fields.get("cancelRequested").booleanValue()
                || fields.get("cancelByJobSetRequested").booleanValue();
    }

    private static Instant time(JsonNode nanos) {
        return Instant.EPOCH.plusNanos(nanos.longValue());
    }
}
