package dev.muster.log.read;

import dev.muster.log.Header;
import dev.muster.log.NewestByKey;
import dev.muster.log.OutputRecord;
import dev.muster.log.RecordCodec;
import dev.muster.log.row.StreamName;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The current rows of one stream, of every epoch. Those of a folder's intact lines are not parsed yet, and a later record
 * of the same key first moves such a row among the parsed ones.
 */
final class StreamTable implements Feed.Listener {
    private static final int MAX_REMOVALS = 100_000;
    private static final int MAX_CHANGES = 10_000;

    private final RecordParser parser;
    private final NewestByKey<String, OutputRecord> rows = new NewestByKey<>();
    private final @Nullable String cluster;
    private @Nullable Consumer<OutputRecord> observer;
    private @Nullable Intact intact;
    private boolean changed;

    /** Those of the parsed rows since the last pass. Null if they are too many, or do not tell all that has changed. */
    private @Nullable List<Change> changes;

    /** Two versions of a row. Null stands for none. */
    record Change(@Nullable OutputRecord before, @Nullable OutputRecord after) {}

    /** @param moved the slots that no longer count */
    private record Intact(PackedLines lines, DeferredRows rows, BitSet moved) {}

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

    @Override
    public boolean defersParsing() {
        return observer == null;
    }

    @Override
    public void intact(PackedLines lines) {
        Header origin = RecordCodec.read(lines.json(0)).orElseThrow().header();
        if (keeps(origin)) {
            intact = new Intact(lines, new DeferredRows(origin, lines), new BitSet());
            changes = null;
            changed = true;
        }
    }

    private boolean keeps(Header header) {
        return cluster == null || cluster.equals(header.cluster());
    }

    private void apply(OutputRecord record) {
        if (!keeps(record.header())) {
            return;
        }
        int slot = intact == null ? -1 : intact.lines.slotOf(record.header().key());
        if (intact != null && slot >= 0 && !intact.moved.get(slot)) {
            intact.moved.set(slot);
            fold(RecordCodec.read(intact.lines.json(slot)).orElseThrow());
        }
        if (fold(record) && observer != null) {
            observer.accept(record);
        }
    }

    private boolean fold(OutputRecord record) {
        Header header = record.header();
        OutputRecord before = changes == null ? null : rows.get(header.key());
        boolean taken = record.row() == null ? rows.remove(header.key(), header.seq()) : rows.put(header.key(), record);
        if (taken) {
            note(before, record.row() == null ? null : record);
        }
        return taken;
    }

    private void note(@Nullable OutputRecord before, @Nullable OutputRecord after) {
        changed = true;
        if (changes != null && changes.size() < MAX_CHANGES) {
            changes.add(new Change(before, after));
        } else {
            changes = null;
        }
    }

    @Override
    public void tombstone(String key, OptionalLong seq) {
        parser.replaced(key);
        OutputRecord before = rows.get(key);
        if (seq.isPresent() ? rows.remove(key, seq.getAsLong()) : rows.forget(key)) {
            note(before, null);
        }
    }

    @Override
    public void restart() {
        parser.restart();
        rows.clear();
        intact = null;
        changes = null;
        changed = true;
    }

    /** What has changed since the last pass ended, if that is known. */
    Optional<List<Change>> changes() {
        return Optional.ofNullable(changes);
    }

    /** Ends a pass over all the stream's files, and says whether the rows have changed since the last one. */
    boolean endPass() {
        rows.trimRemovals(MAX_REMOVALS);
        boolean result = changed;
        changed = false;
        changes = new ArrayList<>();
        return result;
    }

    /** The rows that {@link #rows} lacks. Later reads do not change them. */
    Optional<DeferredRows> deferred() {
        return Optional.ofNullable(intact)
                .map(each -> each.rows.without(each.moved))
                .filter(rest -> rest.slots().findAny().isPresent());
    }

    /** The rows that have been parsed. */
    Collection<OutputRecord> rows() {
        return rows.records();
    }

    Optional<String> damage() {
        return parser.damage();
    }
}
