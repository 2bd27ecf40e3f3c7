package dev.muster.testing;

import dev.muster.model.Published;
import dev.muster.model.Topic;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Records for the tests of sinks, which do not look into them. */
public final class Records {
    private Records() {}

    public static Published of(Topic topic, String key, boolean deleted, String json, @Nullable Long asOf) {
        return new Published(topic, key, 1, deleted, json.getBytes(StandardCharsets.UTF_8), asOf);
    }
}
