package dev.muster.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.input.update.Disruption;
import dev.muster.rules.InstanceAvailability;
import dev.muster.state.cluster.Task;
import dev.muster.testing.OneJob;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class InstanceAvailabilityConformanceTest {
    @TestFactory
    Stream<DynamicTest> shouldClassifyAnInstanceAsPelotonDoes() {
        return Vectors.check("instance-availability", vector -> {
            JsonNode input = vector.input();
            Task task = run(input)
                    .edit()
                    .reason(PelotonNames.reason(input.get("terminationReason")))
                    .build();
            Disruption.Goal goal = PelotonNames.goal(input.get("goalState"));
            boolean superseded = !input.get("taskId").equals(input.get("desiredTaskId"))
                    || !input.get("configVersion").equals(input.get("desiredConfigVersion"));

            assertThat(InstanceAvailability.classify(task, goal, superseded).name())
                    .isEqualTo(vector.expected().get("availability").asText());
            assertThat(InstanceAvailability.countsAsDown(task, goal))
                    .isEqualTo(vector.expected().get("countsAsDown").booleanValue());
        });
    }

    /** The task that the job would hold after a watch response with this state, goal and health. */
    private static Task run(JsonNode input) {
        return new OneJob()
                .read("""
                {"pods": [{"pod_name": {"value": "job-0"}, "status": {
                  "pod_id": {"value": "job-0-1"}, "state": "%s", "desired_state": "%s", "revision": {"updated_at": "1"},
                  "containers_status": [{"healthy": {"state": "HEALTH_STATE_%s"}}]}}]}
                """.formatted(
                                podState(input.get("state")),
                                // A pod that is meant to succeed is batch work, which the format leaves out.
                                podState(input.get("goalState")).replace("SUCCEEDED", "RUNNING"),
                                input.get("health").asText().replace("HEALTH_", "")))
                .task("job-0-1");
    }

    private static String podState(JsonNode state) {
        return "POD_STATE_" + state.asText().replace("UNKNOWN", "INVALID");
    }
}
