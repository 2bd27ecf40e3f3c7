package dev.muster.log.read;

import dev.muster.log.row.StreamName;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Passes on every record of a stream, the replaced ones too.
 *
 * @param since of a folder's finished history, what was moved out at this time or later is read
 */
record EveryRecord(Instant since, BiConsumer<String, byte[]> records, Consumer<String> tombstones)
        implements Feed.Listener {
    /** Reads a stream from its start through a feed that it then closes, and says whether it has been emptied. */
    boolean read(Feed feed, StreamName streamName) throws IOException {
        try (feed) {
            feed.read(Map.of(streamName, this), Set.of(streamName), Duration.ZERO);
            return feed.emptied(streamName, "");
        }
    }

    @Override
    public void record(String place, byte[] json) {
        records.accept(place, json);
    }

    @Override
    public void tombstone(String key, OptionalLong seq) {
        tombstones.accept(key);
    }

    /** What has happened stays true when the stream is rewritten. */
    @Override
    public void restart() {}

    @Override
    public long historyBytes() {
        return Long.MAX_VALUE;
    }

    @Override
    public Instant historySince(Instant lastCompaction) {
        return since.minusSeconds(1);
    }
}
