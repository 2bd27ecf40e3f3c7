package dev.muster.conformance;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.log.row.ClientStatus;
import dev.muster.log.row.ClientStatusRow;
import dev.muster.rules.ClientStatusRule;
import dev.muster.state.Labels;
import dev.muster.state.cluster.JobStatus;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.job.Allocation;
import dev.muster.testing.OneJob;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class ClientStatusConformanceTest {
    @TestFactory
    Stream<DynamicTest> shouldGiveTheStatusOfNomadsUi() {
        return Vectors.check("client-status", vector -> {
            JsonNode job = vector.input().get("job");
            Map<String, ClientStatus> byNode = new LinkedHashMap<>();
            for (JsonNode node : vector.input().get("nodes")) {
                if (ClientStatusRule.inDatacenters(
                        Vectors.texts(job.get("datacenters")),
                        node.get("datacenter").asText())) {
                    byNode.put(
                            node.get("id").asText(),
                            ClientStatusRule.asInNomad(
                                    Labels.parse(
                                                    JobStatus.class,
                                                    job.get("status").asText())
                                            .orElseThrow(),
                                    job.get("version").longValue(),
                                    job.get("taskGroups").size(),
                                    allocationsOn(node, vector.input().get("allocations"))));
                }
            }

            check(byNode, vector.expected());
        });
    }

    /** A job record without groups means that they are unknown, so no update can say that there are none. */
    @TestFactory
    Stream<DynamicTest> shouldPutThatStatusInTheRowsOfASystemJob() {
        Stream<Vectors.Case> withGroups = Vectors.load("client-status").stream()
                .filter(vector -> !vector.input().at("/job/taskGroups").isEmpty());
        return Vectors.check(withGroups, vector -> {
            OneJob job = new OneJob();
            for (JsonNode node : vector.input().get("nodes")) {
                job.read(Vectors.line("node")
                        .put("node", node.get("id").asText())
                        .put("datacenter", node.get("datacenter").asText()));
            }
            job.read(jobLine(vector.input().get("job")));
            int number = 0;
            for (JsonNode allocation : vector.input().get("allocations")) {
                job.read(Vectors.line("task")
                        .put("job", "j")
                        .put("task", "t" + number++)
                        .put("node", allocation.get("node").asText())
                        .put("state", state(allocation).toString())
                        .put("specVersion", allocation.get("jobVersion").longValue()));
            }

            Map<String, ClientStatus> byNode = new HashMap<>();
            job.rows(ClientStatusRow.class).forEach(row -> byNode.put(row.node(), requireNonNull(row.uiStatus())));
            check(byNode, vector.expected());
        });
    }

    private static void check(Map<String, ClientStatus> byNode, JsonNode expected) {
        assertThat(byNode).hasSize(expected.get("totalNodes").intValue());
        byNode.forEach((node, status) -> assertThat(status)
                .as(node)
                .hasToString(expected.get("byNode").path(node).asText()));
        for (ClientStatus status : ClientStatus.values()) {
            assertThat(byNode.keySet().stream().filter(node -> byNode.get(node) == status))
                    .containsExactlyInAnyOrderElementsOf(
                            Vectors.texts(expected.get("byStatus").required(status.toString())));
        }
    }

    private static ObjectNode jobLine(JsonNode job) {
        ObjectNode line = Vectors.line("job")
                .put("job", "j")
                .put("type", "system")
                .put("status", job.get("status").asText())
                .put("specVersion", job.get("version").longValue());
        ArrayNode groups = line.putArray("groups");
        job.get("taskGroups").forEach(name -> groups.addObject().set("name", name));
        return line.set("datacenters", job.get("datacenters"));
    }

    private static Map<Allocation, Integer> allocationsOn(JsonNode node, JsonNode allocations) {
        return allocations
                .valueStream()
                .filter(allocation -> allocation.get("node").equals(node.get("id")))
                .collect(Collectors.toMap(
                        allocation ->
                                new Allocation(allocation.get("jobVersion").longValue(), state(allocation)),
                        allocation -> 1,
                        Integer::sum));
    }

    private static TaskState state(JsonNode allocation) {
        String status = allocation.get("clientStatus").asText();
        return switch (status) {
            case "pending" -> TaskState.STARTING;
            case "complete" -> TaskState.SUCCEEDED;
            default -> Labels.parse(TaskState.class, status).orElseThrow();
        };
    }
}
