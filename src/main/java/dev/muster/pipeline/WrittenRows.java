package dev.muster.pipeline;

import static java.util.Objects.requireNonNullElse;

import dev.muster.format.RecordWriter;
import dev.muster.model.Row;
import dev.muster.model.Topic;
import dev.muster.rules.Agenda;
import dev.muster.rules.Moment;
import dev.muster.rules.Store;
import dev.muster.state.Due;
import dev.muster.state.Labels;
import dev.muster.state.RowExpiry;
import dev.muster.state.RowTally;
import dev.muster.state.WrittenRow;
import java.util.List;

/**
 * The rows that one key owns: drops those that change nothing, numbers the rest, and removes those that expire.
 *
 * <p>A current row has an entry for as long as it exists. Removed rows and history have none; one floor for each stream
 * keeps their {@code seq} rising until the clock has passed it.
 */
final class WrittenRows {
    private static final long SEQ_PER_MILLI = 1000;

    private final RowTally tally;
    private final RowOutput rowOutput;
    private final Store.Table<Long, WrittenRow> written;
    private final Agenda expiries;

    WrittenRows(Store store, RowTally tally, RowOutput rowOutput) {
        this.tally = tally;
        this.rowOutput = rowOutput;
        this.written = store.table("rows", Long.class, WrittenRow.class);
        this.expiries = new Agenda(store, "row-agenda", "row-agenda-size");
    }

    /** The contract's numbering: the clock in microseconds, unless the last number has reached that. */
    static long nextSeq(long last, long clock) {
        return Math.max(last + 1, clock * SEQ_PER_MILLI);
    }

    /** The clock time after which every new record has a higher {@code seq} than this. */
    static long clockOf(long seq) {
        return seq / SEQ_PER_MILLI;
    }

    void put(Row row, long now, long expires) {
        Topic topic = row.topic();
        if (topic.history()) {
            long seq = nextSeq(floor(topic), now);
            raiseFloor(topic, seq);
            rowOutput.out().accept(rowOutput.writer().write(row, seq, now));
            return;
        }
        RecordWriter.Draft draft =
                rowOutput.writer().draft(topic, row.identity()).stating(row);
        Long id = draft.rowId();
        long digest = draft.digest() ^ rowOutput.salt();
        WrittenRow last = written.get(id);
        if (last != null && last.digest() == digest) {
            return;
        }
        long seq = nextSeq(last == null ? floor(topic) : last.seq(), now);
        rowOutput.out().accept(draft.publish(seq, now));
        RowExpiry expiry = null;
        if (expires != Moment.NEVER) {
            expiry = new RowExpiry(expires, topic.toString(), topic.identifying(row.identity()));
            expiries.add(expires, Due.Kind.ROW, id.toString());
            tally.due = Math.min(tally.due, expires);
        }
        written.set(id, new WrittenRow(seq, digest, expiry));
    }

    void remove(Topic topic, List<?> identity, long now) {
        RecordWriter.Draft draft = rowOutput.writer().draft(topic, identity);
        Long id = draft.rowId();
        WrittenRow last = written.get(id);
        if (last != null) {
            long seq = nextSeq(last.seq(), now);
            rowOutput.out().accept(draft.removing().publish(seq, now));
            written.set(id, null);
            raiseFloor(topic, seq);
        }
    }

    void expire(long now) {
        if (tally.due > now) {
            return;
        }
        for (Due due = expiries.poll(now); due != null; due = expiries.poll(now)) {
            WrittenRow row = written.get(Long.valueOf(due.id()));
            RowExpiry expiry = row == null ? null : row.expiry();
            if (expiry != null && expiry.time() <= now) {
                Topic topic = Labels.parse(Topic.class, expiry.stream()).orElseThrow();
                remove(
                        topic,
                        topic.identifyingFields().stream()
                                .map(expiry.identity()::get)
                                .toList(),
                        now);
            }
        }
        tally.due = expiries.next();
    }

    long floor(Topic topic) {
        return requireNonNullElse(tally.floors.get(topic.toString()), 0L);
    }

    void raiseFloor(Topic topic, long seq) {
        if (seq > floor(topic)) {
            tally.floors.put(topic.toString(), seq);
        }
    }

    /** The watermark from which the floors are no longer needed. */
    long floorsEnd() {
        // One more, since a resumed replay may go on at the very watermark at which it ended.
        return clockOf(tally.floors.values().stream().reduce(0L, Math::max)) + 1;
    }
}
