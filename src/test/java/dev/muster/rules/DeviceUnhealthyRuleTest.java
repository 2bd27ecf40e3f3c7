package dev.muster.rules;

import dev.muster.job.Story;
import org.junit.jupiter.api.Test;

/** A node reports one of its devices as unhealthy. */
class DeviceUnhealthyRuleTest extends RuleTest {
    DeviceUnhealthyRuleTest() {
        super("device-unhealthy", "device-owners");
    }

    private static String node(String unhealthy) {
        return "'node':'n','devices':[{'vendor':'acme','type':'gpu','name':'A16','instances':['0'],'unhealthy':["
                + unhealthy + "]}]";
    }

    @Test
    void shouldLastUntilTheDeviceIsHealthyAgain() throws Exception {
        Story story = new Story()
                .add("0s", "node", node(""))
                .add("1m", "node", node("'0'"))
                .add("5m", "node", node(""));

        assertEpisodes(story.until("1h"), "since 1m, fired 2m, until 5m, resolved 5m30s")
                .andNoOtherRule()
                .withSummary("Device acme/gpu/A16[0] on n is unhealthy; no task holds it.");
    }
}
