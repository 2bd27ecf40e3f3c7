package dev.muster.rules;

import dev.muster.job.Story;
import org.junit.jupiter.api.Test;

/** The check results of running tasks cannot be fetched. */
class ChecksUnknownRuleTest extends RuleTest {
    private static final String PASSING = "'checks':[{'name':'http','status':'passing'}]";

    ChecksUnknownRuleTest() {
        super("checks-unknown", "unknown-checks-for-hours");
    }

    @Test
    void shouldHoldUntilTheResultsAreBack() throws Exception {
        Story story = fourServing(FOUR)
                .task("1m", "0a", "running", PASSING, "'checkResults':'unknown'")
                .task("20m", "0a", "running", PASSING);

        assertEpisodes(story.until("1h"), "since 1m, fired 11m, until 20m, resolved 20m30s")
                .andNoOtherRule()
                .withFields("'severity':'warning','nodes':['n-0a']");
    }

    @Test
    void shouldNotTakeChecksThatNobodyPollsForUnknown() throws Exception {
        assertNoEpisode(fourServing(FOUR)
                .task("1m", "0a", "running", "'checkResults':'unseen'")
                .until("1h"));
    }
}
