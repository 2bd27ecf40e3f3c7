package dev.muster.view.web;

import static dev.muster.view.Given.END;
import static dev.muster.view.Given.batch;
import static dev.muster.view.Given.device;
import static dev.muster.view.Given.ended;
import static dev.muster.view.Given.node;
import static dev.muster.view.Given.on;
import static dev.muster.view.Given.run;
import static dev.muster.view.Given.service;
import static dev.muster.view.Given.violation;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.log.Json;
import dev.muster.log.read.OutputReader;
import dev.muster.log.read.RecentRuns;
import dev.muster.log.read.SlaTable;
import dev.muster.log.row.JobStatsRowBuilder;
import dev.muster.log.row.ParentRow;
import dev.muster.state.cluster.NodeStatus;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.cluster.UpdateStatus;
import dev.muster.state.violation.Rule;
import dev.muster.testing.Output;
import dev.muster.view.Given;
import dev.muster.view.WrittenOutput;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the page is sent for an address. */
class PageDataTest {
    @TempDir
    Path folder;

    private WrittenOutput output;

    @BeforeEach
    void writeOutput() {
        output = new WrittenOutput(folder).write(ended());
    }

    private JsonNode page(Map<String, String> address) throws IOException {
        try (OutputReader reader = OutputReader.open(Given.reading(folder), OutputReader.STATE, Duration.ZERO)) {
            RecentRuns runs = reader.followHistory(record -> {});
            return Output.json(
                            Json.write(PageData.of(reader.read(), runs, SlaTable.following(), new Query(address), END)))
                    .get("data");
        }
    }

    private JsonNode search(String text) throws IOException {
        return page(Map.of("q", text));
    }

    private static List<String> each(JsonNode slice, String field) {
        return slice.get("items")
                .valueStream()
                .map(item -> item.at(field).asText())
                .toList();
    }

    private static List<String> jobs(JsonNode page) {
        return each(page.at("/grid/jobs"), "/job");
    }

    private static List<String> columns(JsonNode page) {
        return each(page.at("/grid/nodes"), "/node");
    }

    private static String name(int node) {
        return "prod-worker-eu-west-1a-%03d".formatted(node);
    }

    private void fleet() {
        output.write(
                END,
                IntStream.range(0, 300)
                        .mapToObj(i -> node("n" + i).name(name(i)).build())
                        .toList());
    }

    @Test
    void shouldHeadTheGridWithNamesThatDifferAndTheWorstNodeFirst() throws IOException {
        fleet();
        output.write(
                node("n250").name(name(250)).status(NodeStatus.DOWN).build(),
                service("api", 2, 0, 0),
                on("api", "n3", 0).build(),
                on("api", "n120", 0).build(),
                service("web", 2, 1, 1),
                on("web", "n120", 0).build(),
                on("web", "n200", 1).build());

        JsonNode page = page(Map.of());

        assertThat(columns(page)).startsWith("n250", "n120", "n3").contains("n200");
        assertThat(page.at("/grid/headings").valueStream().map(JsonNode::asText))
                .hasSize(24)
                .doesNotHaveDuplicates()
                .startsWith("…eu-west-1a-250", "…eu-west-1a-120", "…eu-west-1a-003");
    }

    @Test
    void shouldLeaveAJobsFailureAColumnBesideALostRack() throws IOException {
        fleet();
        IntStream.range(0, 40)
                .forEach(i -> output.write(
                        node("n" + i).name(name(i)).status(NodeStatus.DOWN).build()));
        output.write(service("web", 1, 0, 0), on("web", "n299", 0).build());

        assertThat(columns(page(Map.of()))).hasSize(24).startsWith("n0").endsWith("n299");
    }

    @Test
    void shouldTellARebuiltNodeFromTheOneThatItReplaced() throws IOException {
        output.write(
                service("web", 1, 1, 0),
                node("old")
                        .name("rack-1")
                        .status(NodeStatus.DOWN)
                        .replacedBy("new")
                        .build(),
                node("new").name("rack-1").build());

        assertThat(page(Map.of()).at("/grid/headings").valueStream().map(JsonNode::asText))
                .containsExactlyInAnyOrder("rack-1 old", "rack-1 new");
    }

    @Test
    void shouldKeepTheReadersRowAndColumnOnThePage() throws IOException {
        fleet();
        IntStream.range(0, 30)
                .forEach(i -> output.write(
                        service("broken-" + i, 1, 0, 0),
                        on("broken-" + i, "n" + i, 0).build()));
        output.write(service("web", 1, 1, 0), on("web", "n299", 1).build());

        JsonNode kept = page(Map.of("keepJob", "default/web", "keepNode", "n298"));

        assertThat(jobs(page(Map.of()))).doesNotContain("web");
        assertThat(jobs(kept)).hasSize(21).endsWith("web");
        assertThat(columns(kept)).hasSize(25).contains("n298");
    }

    @ParameterizedTest
    @ValueSource(strings = {"name-n1", "n1", "ml/train", "ML/Train", "train", "task-1"})
    void shouldFindRunsAndDevicesByEveryNameThatTheyBear(String text) throws IOException {
        output.write(
                node("n1").build(),
                node("n2").build(),
                run("train", "task-1", "n1").namespace("ml").build(),
                run("web", "task-2", "n2").build(),
                device("n1", "0").namespace("ml").job("train").task("task-1").build(),
                device("n2", "1").build());

        JsonNode page = search(text);

        assertThat(each(page.get("runs"), "/row/task")).containsExactly("task-1");
        assertThat(each(page.get("devices"), "/device")).containsExactly("acme/gpu/A16[0]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"rolled back", "rolled-back", "ROLLED_BACK", "rolledBack", "Rolled  ba"})
    void shouldFindTheSameInEverySpelling(String text) throws IOException {
        output.write(
                service("api", 1, 1, 0),
                JobStatsRowBuilder.builder(service("web", 1, 1, 0))
                        .updateStatus(UpdateStatus.ROLLED_BACK)
                        .build(),
                violation("db", END)
                        .summary("An update failed and was rolled back.")
                        .build());

        JsonNode page = search(text);

        assertThat(jobs(page)).containsExactly("web");
        assertThat(each(page.get("violations"), "/row/job")).containsExactly("db");
        assertThat(page(Map.of("job", "web")).get("deployment").asText()).isEqualTo("rolled back");
    }

    @Test
    void shouldListForEachCountExactlyWhatItCounts() throws IOException {
        output.write(
                service("web", 1, 1, 0),
                service("bookings", 2, 1, 1),
                batch("cron").build(),
                batch("cron/1").parent("cron").build(),
                new ParentRow("default", "cron", 0, 1, 0, 0, 0, null, null, null, null),
                violation("api", END).build(),
                violation("api", END)
                        .rule(Rule.DEGRADED)
                        .summary("Less availability.")
                        .build(),
                node("n1").build(),
                node("n2").eligible(false).build(),
                device("n1", "0").build(),
                device("n1", "1").healthy(false).build());
        JsonNode overview = page(Map.of());
        Map<String, List<String>> countsAndLists = Map.of(
                "violations", List.of("rules", "/violations"),
                "jobs", List.of("conditions", "/grid/jobs"),
                "nodes", List.of("nodeStates", "/nodes"),
                "devices", List.of("deviceStates", "/devices"));

        for (Map.Entry<String, List<String>> kind : countsAndLists.entrySet()) {
            assertThat(overview.get(kind.getValue().get(0))).hasSize(2);
            for (JsonNode count : overview.get(kind.getValue().get(0))) {
                String text = kind.getKey() + ":" + count.get(0).asText();
                JsonNode found = search(text);
                assertThat(List.of("/violations", "/grid/jobs", "/nodes", "/devices", "/parents", "/runs", "/timeline"))
                        .allSatisfy(list -> assertThat(found.at(list + "/total").asInt())
                                .as("%s in %s", text, list)
                                .isEqualTo(
                                        list.equals(kind.getValue().get(1))
                                                ? count.get(1).asInt()
                                                : 0));
            }
        }
    }

    @Test
    void shouldOpenANodeThatOnlyRunsOrEpisodesStillName() throws IOException {
        output.write(
                run("web", "task-1", "n1").state(TaskState.LOST).ended(END).build(),
                violation("logs", END).node("n2").nodeName("rack-2").build());

        assertThat(each(page(Map.of("node", "n1")).get("runs"), "/row/task")).containsExactly("task-1");
        assertThat(each(page(Map.of("node", "rack-2")).get("timeline"), "/row/job"))
                .containsExactly("logs");
        assertThat(page(Map.of("node", "n")).get("kind").asText()).isEqualTo("node");
    }

    @Test
    void shouldShowAndFindAnOpenViolationAsItIsNow() throws IOException {
        output.write(Given.movedViolation());

        for (JsonNode page :
                List.of(page(Map.of()), page(Map.of("job", "web")), page(Map.of("node", "n2")), search("name-n2"))) {
            assertThat(each(page.get("violations"), "/summary")).containsExactly("2 failed on name-n2.");
            assertThat(each(page.get("timeline"), "/summary")).containsExactly("2 failed on name-n2.");
        }
        assertThat(page(Map.of("node", "n1")).at("/violations/items")).isEmpty();
        assertThat(search("name-n1").at("/violations/items")).isEmpty();
    }

    @Test
    void shouldFindAViolationAlsoByTheNodesBeyondThoseThatItNames() throws IOException {
        output.write(Given.wideViolation());

        assertThat(each(page(Map.of("node", "n24")).get("violations"), "/row/job"))
                .containsExactly("web");
        assertThat(each(search("name-n24").get("violations"), "/row/job")).containsExactly("web");
        assertThat(each(search("name-well").get("violations"), "/row/job")).isEmpty();
    }

    @Test
    void shouldOpenTheLinkOfAnAlertOnARemovedJobThatHasNoRuns() throws IOException {
        output.write(Given.violation("cron", END).rule(Rule.REQUIRED).build());

        assertThat(each(page(Map.of("namespace", "default", "job", "cron")).get("violations"), "/row/rule"))
                .containsExactly("required");
    }
}
