package dev.muster.scheduler.nomad;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.log.row.JobStatsRow;
import dev.muster.testing.Output;
import dev.muster.testing.Replay;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays recorded streams up to each point at which Nomad's API was asked, and compares the rows with its answers. */
@Tag("slow")
class NomadRecordingsTest {
    private static final List<String> RECORDINGS = List.of(
            "alloc-stop-restart-preempt",
            "batch-children",
            "canary-node-lost",
            "devices",
            "disconnect",
            "namespaces",
            "node-drain",
            "node-lost-purge",
            "rolling-canary",
            "rolling-purge-1.7.7",
            "scale",
            "service-crashloop",
            "stop-purge-gc",
            "sysbatch",
            "system-placement",
            "unplaceable");

    static Stream<Arguments> checkpoints() {
        return RECORDINGS.stream().flatMap(name -> {
            List<String> stream = Replay.resource("nomad/recordings/" + name + ".ndjson.gz");
            return Replay.resource("nomad/recordings/" + name + ".checkpoints.jsonl.gz").stream()
                    .map(Output::json)
                    .map(api -> Arguments.of(
                            Named.of(name + ": " + api.get("label").asText(), api),
                            stream.subList(0, api.get("lines").asInt())));
        });
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("checkpoints")
    void shouldAgreeWithNomadsApi(JsonNode api, List<String> stream) {
        Output output = Replay.run(stream);
        // A stream never reports a namespace that was created after it was opened.
        List<JsonNode> jobs = api.get("jobs")
                .valueStream()
                .filter(job -> stream.stream().anyMatch(line -> line.contains("\"Namespace\":" + job.get("namespace"))))
                .toList();

        assertThat(output.records("rejects")).isEmpty();
        assertThat(output.rows(JobStatsRow.class))
                .extracting(
                        row -> List.of(row.namespace(), row.job(), row.type().toString(), "" + row.specVersion()))
                .containsExactlyInAnyOrderElementsOf(jobs.stream()
                        .map(job -> texts(job, "namespace", "id", "type", "version"))
                        .toList());
        Set<JsonNode> awaited = awaitingFirstHealth(stream);
        for (JsonNode job : jobs) {
            List<JsonNode> allocations = api.get("allocations")
                    .valueStream()
                    .filter(allocation -> texts(allocation, "namespace", "job").equals(texts(job, "namespace", "id")))
                    .toList();
            List<JsonNode> runs = rowsOf(job, output, "runs");
            compareRuns(runs, allocations);
            compareAvailability(rowsOf(job, output, "job-stats").get(0), allocations, awaited);
            // The UI's answer changes when allocations are collected, of which the stream says nothing.
            if (job.has("uiStatus") && countOf(rowsOf(job, output, "job-stats").get(0)) == allocations.size()) {
                Map<String, JsonNode> uiStatus = new HashMap<>();
                rowsOf(job, output, "client-status")
                        .forEach(row -> uiStatus.put(row.get("node").asText(), row.get("uiStatus")));
                job.get("uiStatus")
                        .forEachEntry((node, status) -> assertThat(uiStatus).containsEntry(node, status));
            }
        }
    }

    private static int countOf(JsonNode stats) {
        return stats.get("active").asInt()
                + stats.get("finished").asInt()
                + stats.get("failed").asInt();
    }

    private static void compareRuns(List<JsonNode> runs, List<JsonNode> allocations) {
        Function<JsonNode, List<String>> fromRun = run -> texts(run, "task", "group", "node", "specVersion");
        assertThat(runs.stream().map(fromRun).toList())
                .containsAll(allocations.stream()
                        .map(each -> texts(each, "id", "group", "node", "jobVersion"))
                        .toList());
        for (JsonNode run : runs) {
            List<String> states = allocations.stream()
                    .filter(allocation -> allocation.get("id").equals(run.get("task")))
                    .findFirst()
                    .map(NomadRecordingsTest::statesOf)
                    .orElse(List.of("succeeded", "killed", "failed", "lost"));
            assertThat(run.get("state").asText()).as("state of %s", run).isIn(states);
        }
    }

    private static List<String> statesOf(JsonNode allocation) {
        boolean wanted = allocation.get("desiredStatus").asText().equals("run");
        String status = allocation.get("clientStatus").asText();
        return switch (status) {
            case "pending" -> List.of(wanted ? "starting" : "stopping");
            case "running" -> List.of(wanted ? "running" : "stopping");
            case "complete" -> wanted ? List.of("succeeded") : List.of("succeeded", "killed");
            default -> List.of(status);
        };
    }

    /** The API's answers do not tell these from allocations that have no check. */
    private static Set<JsonNode> awaitingFirstHealth(List<String> stream) {
        Set<JsonNode> deployed = new HashSet<>();
        Set<JsonNode> judged = new HashSet<>();
        for (String line : stream) {
            for (JsonNode event : Output.json(line).path("Events")) {
                JsonNode allocation = event.at("/Payload/Allocation");
                if (!allocation.path("DeploymentID").asText().isEmpty()) {
                    deployed.add(allocation.get("ID"));
                }
                if (allocation.at("/DeploymentStatus/Healthy").isBoolean()) {
                    judged.add(allocation.get("ID"));
                }
            }
        }
        deployed.removeAll(judged);
        return deployed;
    }

    private static void compareAvailability(JsonNode stats, List<JsonNode> allocations, Set<JsonNode> awaited) {
        stats.get("groups")
                .forEachEntry((group, figures) -> assertThat(
                                figures.get("available").asLong())
                        .as("available in %s", stats)
                        .isEqualTo(allocations.stream()
                                .filter(each -> texts(each, "group", "clientStatus", "desiredStatus")
                                        .equals(List.of(group, "running", "run")))
                                .filter(each -> each.path("healthy").asBoolean(!awaited.contains(each.get("id"))))
                                .count()));
    }

    private static List<JsonNode> rowsOf(JsonNode job, Output output, String stream) {
        return output.rows(stream).stream()
                .filter(row -> texts(row, "namespace", "job").equals(texts(job, "namespace", "id")))
                .toList();
    }

    private static List<String> texts(JsonNode object, String... fields) {
        return Stream.of(fields).map(field -> object.path(field).asText()).toList();
    }
}
