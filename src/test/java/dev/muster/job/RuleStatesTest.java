package dev.muster.job;

import static dev.muster.job.Story.at;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.rules.Policy;
import dev.muster.runtime.StageConfig;
import dev.muster.testing.Output;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The rows of {@code rule-states} in a live run, which renders their summaries as the clock goes. */
class RuleStatesTest {

    private static Output live(List<String> lines, Policy policy) throws Exception {
        try (Rig rig = new Rig(new StageConfig("default", policy, 1, 1, "test"))) {
            for (String line : lines) {
                rig.feed(line);
            }
            rig.pass(Duration.ofMillis(1));
            return rig.output();
        }
    }

    private static List<JsonNode> records(Story story, String end, String rule) throws Exception {
        return live(story.add(end, "heartbeat", "").lines(), Policy.DEFAULTS).records("rule-states").stream()
                .filter(record -> record.get("rule").asText().equals(rule))
                .toList();
    }

    private static Story serving() {
        return new Story().job("0s", "'groups':[{'count':1}]").task("0s", "0a", "running");
    }

    @Test
    void shouldHaveARowOnlyWhileTheRuleHasSomethingToSay() throws Exception {
        assertThat(records(serving(), "1h", "availability")).isEmpty();

        Story story = serving().task("10m1s", "0a", "failed").task("15m", "0b", "running");
        for (String time : List.of("15m10s", "16m")) {
            story.add(time, "heartbeat", "");
        }
        assertThat(records(story, "1h", "availability")).last().matches(record -> record.has("deleted"));
    }

    @Test
    void shouldFollowAFloodOfChangesEveryThirtySeconds() throws Exception {
        Story story = serving();
        for (int second = 601; second < 755; second++) {
            story.task(second, "0a", "starting", "'reason':'failure','message':'try " + second + "'");
        }

        assertThat(records(story, "12m35s", "availability"))
                .filteredOn(record -> record.has("summary"))
                .extracting(record -> record.get("time").asText() + " "
                        + record.get("summary").asText().replaceAll(".*\\((try \\d+).*", "$1"))
                .containsExactly(
                        at("10m10s") + " try 610",
                        at("10m30s") + " try 630",
                        at("11m") + " try 660",
                        at("11m1s") + " try 661",
                        at("11m30s") + " try 690",
                        at("12m") + " try 720",
                        at("12m30s") + " try 750");
    }

    @Test
    void shouldStillNameTheInstanceOnceItsCrashesHaveAgedOutOfThePeriod() throws Exception {
        Story story = serving().task("1m", "0a", "running", "'restarts':2").task("2m", "0a", "failed", "'restarts':2");

        assertThat(records(story, "20m", "crash-loop"))
                .last()
                .extracting(record -> record.get("summary").asText())
                .isEqualTo(
                        "default/web is crash-looping: instance 0 crashed 3 times within 10m and is still down on n-0a; see task 0a.");
    }

    /** A finding is rendered long after its rule fired, and while it is only excused, when it may have nothing to count. */
    @TestFactory
    @Tag("slow")
    Stream<DynamicTest> shouldWriteNoEmptyOrMissingValueIntoASummary() {
        return Scenario.ALL.stream()
                .filter(scenario -> scenario.parts().stream().noneMatch(part -> part.has("rejects")))
                .map(
                        scenario -> DynamicTest.dynamicTest(
                                scenario.name(),
                                () -> assertThat(live(scenario.input(), Rig.policy(scenario.settings()))
                                                .records("rule-states"))
                                        .extracting(
                                                record -> record.path("summary").asText())
                                        .noneMatch(
                                                summary -> summary.matches(
                                                        ".*(\\bnull\\b|1970-|[:;]\\s*[.;]|  |(: |has |with |of )0 (instance|task|node|of)).*"))));
    }
}
