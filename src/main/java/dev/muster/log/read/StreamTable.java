package dev.muster.log.read;

import dev.muster.input.BadInput;
import dev.muster.log.Header;
import dev.muster.log.OutputRecord;
import dev.muster.log.row.StreamName;
import dev.muster.rules.SummaryText;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The current rows of one stream, of every epoch. */
final class StreamTable implements Feed.Listener {
    /** A removal is remembered so that an older record in another file cannot undo it. */
    private static final int MOST_REMOVALS = 100_000;

    private final StreamName streamName;
    private final boolean ordered;
    private final @Nullable String cluster;

    private final Map<String, OutputRecord> rows = new HashMap<>();
    private final Map<String, Long> removals = new LinkedHashMap<>();
    private final Set<String> unreadable = new TreeSet<>();
    private boolean changed;
    private @Nullable Consumer<OutputRecord> observer;

    StreamTable(StreamName streamName, boolean ordered, @Nullable String cluster) {
        this.streamName = streamName;
        this.ordered = ordered;
        this.cluster = cluster;
    }

    void observe(Consumer<OutputRecord> observer) {
        this.observer = observer;
    }

    @Override
    public void record(String place, byte[] json) {
        try {
            RecordParser.parse(streamName, json).ifPresent(this::apply);
        } catch (BadInput e) {
            unreadable.add(place);
        }
    }

    private void apply(OutputRecord record) {
        Header header = record.header();
        String key = header.key();
        unreadable.remove(key);
        if ((cluster != null && !cluster.equals(header.cluster())) || (!ordered && header.seq() < knownSeq(key))) {
            return;
        }
        removals.remove(key);
        if (record.row() != null) {
            rows.put(key, record);
        } else {
            rows.remove(key);
            removals.put(key, header.seq());
        }
        changed = true;
        if (observer != null) {
            observer.accept(record);
        }
    }

    private long knownSeq(String key) {
        OutputRecord known = rows.get(key);
        return known != null ? known.header().seq() : removals.getOrDefault(key, Long.MIN_VALUE);
    }

    @Override
    public void tombstone(String key) {
        unreadable.remove(key);
        changed |= rows.remove(key) != null;
    }

    @Override
    public void restart() {
        rows.clear();
        removals.clear();
        unreadable.clear();
        changed = true;
    }

    /** Ends a pass over all the stream's files, and says whether the rows have changed since the last one. */
    boolean settle() {
        Iterator<String> oldest = removals.keySet().iterator();
        while (removals.size() > MOST_REMOVALS) {
            oldest.next();
            oldest.remove();
        }
        boolean result = changed;
        changed = false;
        return result;
    }

    Collection<OutputRecord> rows() {
        return rows.values();
    }

    /** Says where a row may be missing or out of date because its record could not be read. */
    Optional<String> damage() {
        return unreadable.isEmpty()
                ? Optional.empty()
                : Optional.of(streamName + " holds records that cannot be read, in " + SummaryText.list(unreadable));
    }
}
