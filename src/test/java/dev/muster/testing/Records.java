package dev.muster.testing;

import dev.muster.log.SerializedRecord;
import dev.muster.log.row.StreamName;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Records for the tests of sinks, which do not look into them. */
public final class Records {
    private Records() {}

    public static SerializedRecord of(
            StreamName streamName, String key, boolean deleted, String json, @Nullable Long asOf) {
        return SerializedRecord.of(streamName, key, 1, deleted, json.getBytes(StandardCharsets.UTF_8))
                .withAsOf(asOf);
    }
}
