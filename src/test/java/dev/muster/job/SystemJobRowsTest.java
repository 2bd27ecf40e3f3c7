package dev.muster.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Output;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** A system job's rows show each outage, also when its changes fall into one batch. */
class SystemJobRowsTest {
    private static final String SYSTEM = "'type':'system','groups':[{}]";

    private static Story servingOn(String... nodes) {
        Story story = new Story().job(0, SYSTEM);
        for (String node : nodes) {
            story.add(0, "node", "'node':'n-" + node + "'").task(0, node, "running");
        }
        return story;
    }

    private static Story replace(Story story, long second, String node) {
        return story.add(second, "task", "'job':'web','task':'%s2','node':'n-%1$s','state':'running'".formatted(node));
    }

    /** Also checks that the rows end as they do with a watermark after each line. */
    private static Output inOneBatch(Story story) throws Exception {
        try (Rig rig = new Rig("")) {
            for (String line : story.lines()) {
                rig.feedAhead(line);
            }
            rig.end();
            Output unmerged = Rig.replay(story.lines(), "");
            for (String stream : List.of("client-status", "job-coverage", "sla-violations")) {
                assertThat(rig.output().bodies(stream)).containsExactlyInAnyOrderElementsOf(unmerged.bodies(stream));
            }
            return rig.output();
        }
    }

    /** Each record of {@code job-coverage} as its second, and the states of its groups. */
    private static List<String> states(Output output) {
        return output.records("job-coverage").stream()
                .map(record -> second(record) + " "
                        + record.path("groups")
                                .propertyStream()
                                .map(group -> group.getKey() + ":"
                                        + group.getValue().get("state").asText())
                                .collect(Collectors.joining(" ")))
                .toList();
    }

    private static long second(JsonNode record) {
        return Duration.between(Story.START, Instant.parse(record.get("time").asText()))
                .toSeconds();
    }

    @Test
    void shouldWriteTheStartAndTheEndOfAnOutage() throws Exception {
        Story story = servingOn("a", "b").task(10, "a", "failed").task(11, "b", "failed");
        replace(replace(story, 20, "a"), 21, "b");

        Output output = inOneBatch(story);

        assertThat(states(output))
                .containsExactly(
                        "0 default:up", "10 default:up", "11 default:over-budget", "20 default:up", "21 default:up");
        assertThat(output.records("client-status"))
                .filteredOn(record -> !record.get("covered").asBoolean())
                .extracting(SystemJobRowsTest::second)
                .containsExactly(10L, 11L);
    }

    @Test
    void shouldWriteAnOutageAgainThatGoesOnWhenTheJobComesBack() throws Exception {
        Story story = servingOn("a", "b")
                .task(10, "a", "failed")
                .task(10, "b", "failed")
                .job(20, "'type':'batch'")
                .job(30, SYSTEM);
        replace(story, 3000, "a");

        assertThat(states(inOneBatch(story))).containsSubsequence("20 ", "30 default:over-budget", "3000 default:up");
    }

    @Test
    void shouldWriteTheOutageOfAGroupThatReplacesAnother() throws Exception {
        Story story = servingOn("a", "b")
                .task(10, "a", "failed")
                .task(10, "b", "failed")
                .job(3000, "'type':'system','groups':[{'name':'renamed'}]")
                .add(3000, "task", "'job':'web','task':'b2','group':'renamed','node':'n-b','state':'failed'")
                .add(3000, "task", "'job':'web','task':'a1','group':'renamed','node':'n-a','state':'failed'")
                .add(3010, "task", "'job':'web','task':'a2','group':'renamed','node':'n-a','state':'running'");

        assertThat(states(inOneBatch(story))).contains("3000 renamed:over-budget");
    }

    @Test
    void shouldLeaveNoRowOfANodeOrJobThatGoesWithinTheBatch() throws Exception {
        Story story = servingOn("a", "b")
                .task(10, "a", "failed")
                .task(11, "a", "failed", "'deleted':true")
                .add(12, "node", "'node':'n-a','deleted':true");
        assertThat(inOneBatch(story).rows("client-status")).hasSize(1);

        Output output =
                inOneBatch(story.task(13, "b", "killed", "'deleted':true").job(14, "'deleted':true"));

        assertThat(output.rows("client-status")).isEmpty();
        assertThat(output.rows("job-coverage")).isEmpty();
    }
}
