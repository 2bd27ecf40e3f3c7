package dev.muster.rules;

import dev.muster.job.Story;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job that must run is stopped, removed, scaled to 0 or has its schedule disabled. */
class RequiredRuleTest extends RuleTest {
    private static final String NONE = "'groups':[{'count':0}]";

    RequiredRuleTest() {
        super("required", "must-run");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'stopped':true", NONE, "'schedule':{'crons':['@yearly'],'enabled':false}"})
    void shouldMissARequiredJobForAsLongAsItIsOff(String off) throws Exception {
        Story story = new Story().job("0s", "'required':true").job("1m40s", "'required':true," + off);

        assertEpisodes(story.until("3d"), "since 1m40s, fired 2m40s");
        assertNoEpisode(story.until("1h", "rules: {required: {enabled: false}}"));
        assertNoEpisode(new Story().job("1m40s", off).until("1h"));
    }

    @Test
    void shouldMissARemovedJobForARetention() throws Exception {
        Story story = new Story().job("0s", "'required':true").job("1m40s", "'deleted':true");

        assertEpisodes(story.until("3d"), "since 1m40s, fired 2m40s, until 1d1m40s, resolved 1d1m40s");
    }

    @Test
    void shouldNotMissChildrenThatAreCollected() throws Exception {
        Story story = child(new Story().job("0s", "'type':'batch','launcher':true"), "10s", "a", "succeeded")
                .add("1m40s", "job", "'job':'web/a','deleted':true");

        assertNoEpisode(story.until("1h", "rules: {required: {enabled: true}}"));
    }
}
