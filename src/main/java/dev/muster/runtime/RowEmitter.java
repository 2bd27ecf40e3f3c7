package dev.muster.runtime;

import static java.util.Objects.requireNonNullElse;

import dev.muster.output.RecordWriter;
import dev.muster.output.row.Row;
import dev.muster.output.row.StreamName;
import dev.muster.rules.DeadlineQueue;
import dev.muster.rules.RuleContext;
import dev.muster.rules.Store;
import dev.muster.state.Due;
import dev.muster.state.Labels;
import dev.muster.state.RowExpiry;
import dev.muster.state.RowTally;
import dev.muster.state.WrittenRow;
import java.util.List;

/**
 * Emits the rows that one key owns. It drops a row that is unchanged, gives the others a {@code seq}, and removes those
 * that expire.
 *
 * <p>Each current row has a {@link WrittenRow} with its last {@code seq}. Removed rows and history rows have none, to
 * save state. Instead the key remembers the highest {@code seq} among them for each stream, its <em>floor</em>, so that
 * a row that is written again continues above it.
 */
public final class RowEmitter {
    private static final long SEQ_PER_MILLI = 1000;

    private final RowTally tally;
    private final RowOutput rowOutput;
    private final Store.Table<Long, WrittenRow> written;
    private final DeadlineQueue expiries;

    public RowEmitter(Store store, RowTally tally, RowOutput rowOutput) {
        this.tally = tally;
        this.rowOutput = rowOutput;
        this.written = store.table("rows", Long.class, WrittenRow.class);
        this.expiries = new DeadlineQueue(store, "row-agenda", "row-agenda-size");
    }

    /** The clock time in microseconds, or one more than the last number if that is higher. */
    public static long nextSeq(long last, long clock) {
        return Math.max(last + 1, clock * SEQ_PER_MILLI);
    }

    /** The clock time after which every new record has a higher {@code seq} than this. */
    public static long clockOf(long seq) {
        return seq / SEQ_PER_MILLI;
    }

    void put(Row row, long now, long expires) {
        StreamName streamName = row.streamName();
        if (streamName.history()) {
            long seq = nextSeq(floor(streamName), now);
            raiseFloor(streamName, seq);
            rowOutput.out().accept(rowOutput.writer().write(row, seq, now));
            return;
        }
        RecordWriter.Draft draft =
                rowOutput.writer().draft(streamName, row.identity()).stating(row);
        Long id = draft.rowId();
        long digest = draft.digest() ^ rowOutput.salt();
        WrittenRow last = written.get(id);
        if (last != null && last.digest() == digest) {
            return;
        }
        long seq = nextSeq(last == null ? floor(streamName) : last.seq(), now);
        rowOutput.out().accept(draft.publish(seq, now));
        RowExpiry expiry = null;
        if (expires != RuleContext.NEVER) {
            expiry = new RowExpiry(expires, streamName.toString(), streamName.identifying(row.identity()));
            expiries.add(expires, Due.Kind.ROW, id.toString());
            tally.due = Math.min(tally.due, expires);
        }
        written.set(id, new WrittenRow(seq, digest, expiry));
    }

    void remove(StreamName streamName, List<?> identity, long now) {
        RecordWriter.Draft draft = rowOutput.writer().draft(streamName, identity);
        Long id = draft.rowId();
        WrittenRow last = written.get(id);
        if (last != null) {
            long seq = nextSeq(last.seq(), now);
            rowOutput.out().accept(draft.removing().publish(seq, now));
            written.set(id, null);
            raiseFloor(streamName, seq);
        }
    }

    public void expire(long now) {
        if (tally.due > now) {
            return;
        }
        for (Due due = expiries.poll(now); due != null; due = expiries.poll(now)) {
            WrittenRow row = written.get(Long.valueOf(due.id()));
            RowExpiry expiry = row == null ? null : row.expiry();
            if (expiry != null && expiry.time() <= now) {
                StreamName streamName =
                        Labels.parse(StreamName.class, expiry.stream()).orElseThrow();
                remove(
                        streamName,
                        streamName.identifyingFields().stream()
                                .map(expiry.identity()::get)
                                .toList(),
                        now);
            }
        }
        tally.due = expiries.next();
    }

    long floor(StreamName streamName) {
        return requireNonNullElse(tally.floors.get(streamName.toString()), 0L);
    }

    void raiseFloor(StreamName streamName, long seq) {
        if (seq > floor(streamName)) {
            tally.floors.put(streamName.toString(), seq);
        }
    }

    /** The watermark from which the floors can be dropped, because the clock alone then gives a higher {@code seq}. */
    long neededUntil() {
        // One more, since a resumed replay may go on at the very watermark at which it ended.
        return clockOf(tally.floors.values().stream().reduce(0L, Math::max)) + 1;
    }
}
