package dev.muster.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.job.Story;
import dev.muster.testing.Output;
import org.junit.jupiter.api.Test;

/** An instance stays missing without an excuse, though within the budget. */
class DegradedRuleTest extends RuleTest {
    DegradedRuleTest() {
        super("degraded", "fault-trials");
    }

    @Test
    void shouldReportAnInstanceThatStaysMissingWithinBudget() throws Exception {
        Output output = fourServing(FOUR).task("1m40s", "0a", "failed").until("1h");

        assertEpisodes(output, "since 1m40s, fired 31m40s");
        assertThat(output.rows("sla-violations").get(0).get("summary").asText()).contains("within its budget of 1");
    }

    @Test
    void shouldLeaveAGroupWithoutABudgetAlone() throws Exception {
        Story story =
                fourServing("'groups':[{'count':4,'maxUnavailable':'none'}]").task("1m40s", "0a", "failed");

        assertNoEpisode(story.until("1h"));
    }

    @Test
    void shouldHoldDegradedBackUntilAvailabilityResolves() throws Exception {
        Story story = fourServing(FOUR).task("1m40s", "0a", "failed").task("1m40s", "1a", "failed");
        assertNoEpisode(story.until("1h"));

        assertEpisodes(story.task("1h", "1b", "running").until("2h"), "since 1m40s, fired 1h30s");
    }
}
