package dev.muster.rules.coverage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.job.Story;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NodeSpecsTest {
    private static final String NODE =
            "'node':'n','attributes':{'attr.arch':'x','meta.rack':'r1','${meta.zone}':'z','meta.password':'p','token':'t'}";

    private static List<String> keys(Story story) throws Exception {
        return story.until("1h")
                .rows("node-specs")
                .get(0)
                .get("attributes")
                .propertyStream()
                .map(Map.Entry::getKey)
                .toList();
    }

    private static String needing(String attribute, String value) {
        return "'constraints':[{'attribute':'%s','operator':'=','value':'%s'}]".formatted(attribute, value);
    }

    @Test
    void shouldCarryAMetaKeyOnlyWhileSomeJobNamesIt() throws Exception {
        Story story = new Story().add("0s", "node", NODE);
        assertThat(keys(story)).containsExactly("attr.arch");

        story.job("1m", needing("${meta.rack}", "r1"))
                .add("2m", "job", "'job':'db','groups':[{" + needing("${meta.rack}", "${meta.zone}") + "}]");
        assertThat(keys(story)).containsExactlyInAnyOrder("attr.arch", "meta.rack", "${meta.zone}");

        story.add("3m", "job", "'job':'db','deleted':true");
        assertThat(keys(story)).containsExactlyInAnyOrder("attr.arch", "meta.rack");
        assertThat(story.until("1h").all())
                .noneMatch(record -> record.toString().matches(".*(password|token).*"));
    }
}
