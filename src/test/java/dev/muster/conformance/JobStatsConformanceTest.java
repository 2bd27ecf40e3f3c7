package dev.muster.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.log.row.JobStatsRow;
import dev.muster.testing.OneJob;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class JobStatsConformanceTest {
    @TestFactory
    Stream<DynamicTest> shouldCountWebhookBodiesAsAuroraDoes() {
        return Vectors.check("job-stats", vector -> {
            // Batch work, because a service would add the replacements that it lacks to its pending count.
            ObjectNode record = Vectors.line("job")
                    .put("namespace", "role")
                    .put("job", "env/name")
                    .put("type", "batch");
            OneJob job = new OneJob()
                    .read(record.<JsonNode>set("updateStatus", vector.input().get("updateStatus")));
            List<String> statuses = Vectors.texts(vector.input().get("taskStatuses"));
            for (int instance = 0; instance < statuses.size(); instance++) {
                job.read("""
                        {"task": {"status": "%2$s", "taskEvents": [{"timestamp": 1767225600000, "status": "%2$s"}],
                          "assignedTask": {"taskId": "t%1$d", "instanceId": %1$d,
                            "task": {"job": {"role": "role", "environment": "env", "name": "name"}}}}}
                        """.formatted(instance, statuses.get(instance)));
            }

            JsonNode expected = vector.expected();
            assertThat(job.stats())
                    .returns(expected.get("pending").intValue(), JobStatsRow::pending)
                    .returns(expected.get("active").intValue(), JobStatsRow::active)
                    .returns(expected.get("finished").intValue(), JobStatsRow::finished)
                    .returns(expected.get("failed").intValue(), JobStatsRow::failed)
                    .returns(expected.get("awaitingPulse").booleanValue(), JobStatsRow::awaitingPulse);
        });
    }
}
