package dev.muster.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.log.Json;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.JobStatsRowBuilder;
import dev.muster.rules.QueueOrder;
import dev.muster.state.cluster.JobType;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class JobOrderConformanceTest {
    @TestFactory
    Stream<DynamicTest> shouldOrderAQueueAsArmadaDoes() {
        return Vectors.check("job-order", vector -> {
            List<JobStatsRow> jobs = vector.input()
                    .get("jobs")
                    .valueStream()
                    .map(JobOrderConformanceTest::row)
                    .toList();

            assertThat(ids(jobs, QueueOrder.HIGHEST_FIRST))
                    .isEqualTo(Vectors.texts(vector.expected().get("highestFirst")));
            assertThat(ids(jobs, QueueOrder.LOWEST_FIRST))
                    .isEqualTo(Vectors.texts(vector.expected().get("lowestFirst")));
        });
    }

    /** The row as a reader gets it, so that a time that lost its nanoseconds on the way would show. */
    private static JobStatsRow row(JsonNode job) {
        JobStatsRow row = JobStatsRowBuilder.builder()
                .namespace("queue")
                .job(job.get("id").asText())
                .type(JobType.BATCH)
                .byState(Map.of())
                .groups(Map.of())
                .priority(job.get("priority").longValue())
                .created(Instant.EPOCH.plusNanos(job.get("created").longValue()))
                .build();
        return Json.read(Json.write(row), JobStatsRow.class);
    }

    private static List<String> ids(List<JobStatsRow> jobs, QueueOrder order) {
        return jobs.stream().sorted(order.comparator()).map(JobStatsRow::job).toList();
    }
}
