package dev.muster.log.read;

import dev.muster.log.Header;
import dev.muster.log.NewestByKey;
import dev.muster.log.OutputRecord;
import dev.muster.log.row.StreamName;
import java.util.Collection;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The current rows of one stream, of every epoch. */
final class StreamTable implements Feed.Listener {
    private static final int MAX_REMOVALS = 100_000;

    private final RecordParser parser;
    private final NewestByKey<String, OutputRecord> rows = new NewestByKey<>();
    private final @Nullable String cluster;
    private Consumer<OutputRecord> observer = record -> {};
    private boolean changed;

    /** @param cluster the only one whose rows are kept; null for all */
    StreamTable(StreamName streamName, @Nullable String cluster) {
        this.parser = new RecordParser(streamName);
        this.cluster = cluster;
    }

    /** Passes the observer each record that becomes the newest of its key. */
    void observe(Consumer<OutputRecord> observer) {
        this.observer = observer;
    }

    @Override
    public void record(String place, byte[] json) {
        parser.parse(place, json).ifPresent(this::apply);
    }

    private void apply(OutputRecord record) {
        Header header = record.header();
        if (cluster != null && !cluster.equals(header.cluster())) {
            return;
        }
        if (record.row() == null ? rows.remove(header.key(), header.seq()) : rows.put(header.key(), record)) {
            changed = true;
            observer.accept(record);
        }
    }

    @Override
    public void tombstone(String key, OptionalLong seq) {
        parser.replaced(key);
        changed |= seq.isPresent() ? rows.remove(key, seq.getAsLong()) : rows.forget(key);
    }

    @Override
    public void restart() {
        parser.restart();
        rows.clear();
        changed = true;
    }

    /** Ends a pass over all the stream's files, and says whether the rows have changed since the last one. */
    boolean endPass() {
        rows.trimRemovals(MAX_REMOVALS);
        boolean result = changed;
        changed = false;
        return result;
    }

    Collection<OutputRecord> rows() {
        return rows.records();
    }

    Optional<String> damage() {
        return parser.damage();
    }
}
