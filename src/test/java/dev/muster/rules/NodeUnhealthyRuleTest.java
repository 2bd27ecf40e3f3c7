package dev.muster.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.job.Fit;
import dev.muster.job.Story;
import dev.muster.testing.Output;
import org.junit.jupiter.api.Test;

/** A ready node has a driver that is unhealthy or gone. */
class NodeUnhealthyRuleTest extends RuleTest {
    private static final String BOTH = "'node':'n','drivers':['docker','exec']";

    NodeUnhealthyRuleTest() {
        super("node-unhealthy");
    }

    @Test
    void shouldNameAnUnhealthyDriverAtOnceAndAlertAfterTheWait() throws Exception {
        Story story = new Story().add("0s", "node", BOTH).add("10m", "node", BOTH + ",'unhealthyDrivers':['docker']");

        Fit.assertRows("node", story.until("10m1s").rows("node-status"), Story.wanted("'unhealthyDrivers':['docker']"));
        assertEpisodes(story.add("20m", "node", BOTH).until("1h"), "since 10m, fired 15m, until 20m, resolved 20m30s")
                .withSummary("Node n is ready, but its driver docker is unhealthy.");
    }

    @Test
    void shouldMissADriverThatIsGoneForTheRetention() throws Exception {
        Story story = new Story().add("0s", "node", BOTH).add("10m", "node", "'node':'n','drivers':['exec']");

        assertEpisodes(story.until("1h"), "since 10m, fired 15m")
                .withSummary("Node n is ready, but its driver docker is gone.");
        Output later = story.until("1d1h");
        assertEpisodes(later, "since 10m, fired 15m, until 1d10m, resolved 1d10m30s");
        assertThat(later.rows("node-status")).noneMatch(row -> row.has("unhealthyDrivers"));
    }

    @Test
    void shouldSayNothingOfANodeThatIsDownOrReportsNoDrivers() throws Exception {
        Story story = new Story()
                .add("0s", "node", BOTH)
                .add("1m", "node", "'node':'n'")
                .add("20m", "node", BOTH + ",'unhealthyDrivers':['docker'],'status':'down'");

        assertNoEpisode(story.until("1h"));
    }
}
