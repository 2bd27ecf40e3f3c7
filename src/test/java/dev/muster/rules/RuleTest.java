package dev.muster.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.job.Fit;
import dev.muster.job.Rig;
import dev.muster.job.Scenario;
import dev.muster.job.Story;
import dev.muster.testing.Output;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * The base of the one test class that each violation rule has. Its cases go through the whole graph in a {@link Rig}.
 *
 * <p>An episode is expected as a timeline of the fields of its last record, in the times of the {@link Story}: {@code
 * "since 1m40s, fired 2m40s"} while it fires, and {@code "since 1m40s, fired 2m40s, until 4m30s, resolved 5m"} after.
 */
abstract class RuleTest {
    static final String UPDATED = "'goal':'stop','reason':'update'";
    static final String FOUR = "'groups':[{'count':4,'maxUnavailable':1}]";

    private static final List<String> TIMES = List.of("since", "firedAt", "until", "resolvedAt");

    private final String rule;
    private final List<String> scenarios;

    /** @param scenarios the {@link Scenario}s in which the rule fires, and those that show it holding back */
    RuleTest(String rule, String... scenarios) {
        this.rule = rule;
        this.scenarios = List.of(scenarios);
    }

    @TestFactory
    Stream<DynamicTest> shouldEndEachScenarioInTheExpectedViolations() {
        return scenarios.stream()
                .map(Scenario::named)
                .map(scenario -> DynamicTest.dynamicTest(
                        scenario.name(),
                        () -> scenario.assertRows(
                                Rig.replay(scenario.input(), scenario.settings()), "sla-violations"::equals)));
    }

    /** A {@link Rig} takes no input that is rejected, which leaves such a scenario to {@code ScenarioTest}. */
    @Test
    void shouldNameEveryScenarioInWhichTheRuleFires() {
        assertThat(Scenario.ALL)
                .filteredOn(
                        scenario -> scenario.fires(rule) && !scenario.expected().has("rejects"))
                .extracting(Scenario::name)
                .allMatch(scenarios::contains);
    }

    /** The instant that timelines count from. */
    Instant start() {
        return Story.START;
    }

    /** Asserts that the rule had these episodes and no more, in the order in which they fired. */
    Episodes assertEpisodes(Output output, String... timelines) {
        Map<String, String> found = new LinkedHashMap<>();
        for (JsonNode record : output.records("sla-violations")) {
            if (record.path("rule").asText().equals(rule) && record.has("firedAt")) {
                found.put(record.get("key").asText(), timeline(record));
            }
        }
        assertThat(found.values()).as(rule).containsExactly(timelines);
        return new Episodes(rule, output);
    }

    Episodes assertNoEpisode(Output output) {
        return assertEpisodes(output);
    }

    private String timeline(JsonNode record) {
        return TIMES.stream()
                .filter(record::has)
                .map(field -> field.replace("At", "") + " "
                        + Story.words(Duration.between(
                                start(), Instant.parse(record.get(field).asText()))))
                .collect(Collectors.joining(", "));
    }

    /** Further assertions on a rule's episodes. */
    record Episodes(String rule, Output output) {
        Episodes andNoOtherRule() {
            assertThat(output.records("sla-violations"))
                    .allMatch(record -> record.get("rule").asText().equals(rule));
            return this;
        }

        Episodes withSummary(String summary) {
            assertThat(rows()).extracting(row -> row.get("summary").asText()).containsExactly(summary);
            return this;
        }

        /** Takes the fields of each episode that matter, as {@link Story#wanted} does. */
        Episodes withFields(String... episodes) {
            Fit.assertRows(rule, rows(), Story.wanted(episodes));
            return this;
        }

        private List<JsonNode> rows() {
            return output.rows("sla-violations", "rule", rule);
        }
    }

    /** Those of all rules, once the default waits are over. */
    static List<String> summaries(Story story) throws Exception {
        return story.until("16m40s").rows("sla-violations").stream()
                .map(row -> row.get("summary").asText())
                .toList();
    }

    /** The job {@code web}, with four instances that serve. */
    static Story fourServing(String fields) {
        Story story = new Story().job("0s", fields);
        List.of("0a", "1a", "2a", "3a").forEach(id -> story.task("1s", id, "running"));
        return story;
    }

    /** Adds a child of {@code web} whose one task is in this state. */
    static Story child(Story story, String time, String id, String status) {
        String state = status.equals("running") ? "running" : "dead";
        return story.add(time, "job", "'job':'web/" + id + "','type':'batch','parent':'web','status':'" + state + "'")
                .add(time, "task", "'job':'web/" + id + "','task':'t','node':'n','state':'" + status + "'");
    }
}
