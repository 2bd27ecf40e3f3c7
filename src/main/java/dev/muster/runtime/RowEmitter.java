package dev.muster.runtime;

import static java.util.Objects.requireNonNullElse;

import dev.muster.input.update.JournalEntry;
import dev.muster.log.RecordWriter;
import dev.muster.log.SerializedRecord;
import dev.muster.log.journal.UpdateJson;
import dev.muster.log.row.Row;
import dev.muster.log.row.StreamName;
import dev.muster.rules.DeadlineQueue;
import dev.muster.rules.RuleContext;
import dev.muster.rules.Store;
import dev.muster.state.Due;
import dev.muster.state.Labels;
import dev.muster.state.runtime.RowExpiry;
import dev.muster.state.runtime.RowTally;
import dev.muster.state.runtime.WrittenRow;
import java.util.List;
import java.util.Map;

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

    private boolean repeating;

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

    /** Whether an unchanged row is emitted as a {@linkplain SerializedRecord#repeat repeat} instead of dropped. */
    void setRepeating(boolean repeating) {
        this.repeating = repeating;
    }

    void put(Row row, long now, long expires) {
        StreamName streamName = row.streamName();
        if (streamName.history()) {
            long seq = nextSeq(floor(streamName), now);
            raiseFloor(streamName, seq);
            rowOutput.emit(rowOutput.writer().write(row, seq, now));
            return;
        }
        RecordWriter.Draft draft =
                rowOutput.writer().draft(streamName, row.identity()).withRow(row);
        Long id = draft.rowId();
        long digest = draft.digest() ^ rowOutput.salt();
        WrittenRow last = written.get(id);
        if (last != null && last.digest() == digest) {
            if (repeating) {
                rowOutput.emit(draft.publish(last.seq(), now).asRepeat());
            }
            return;
        }
        long seq = nextSeq(last == null ? floor(streamName) : last.seq(), now);
        rowOutput.emit(draft.publish(seq, now));
        RowExpiry expiry = null;
        if (expires != RuleContext.NEVER) {
            expiry = new RowExpiry(expires, streamName.toString(), streamName.identifying(row.identity()));
            expiries.add(expires, Due.Kind.ROW, id.toString());
            tally.due = Math.min(tally.due, expires);
        }
        written.set(id, new WrittenRow(seq, digest, expiry));
    }

    void journal(JournalEntry entry, long now) {
        rowOutput.emit(new UpdateJson(entry).toRecord(rowOutput.writer(), now));
    }

    void remove(StreamName streamName, List<?> identity, long now) {
        RecordWriter.Draft draft = rowOutput.writer().draft(streamName, identity);
        Long id = draft.rowId();
        WrittenRow last = written.get(id);
        if (last != null) {
            long seq = nextSeq(last.seq(), now);
            rowOutput.emit(draft.asRemoval().publish(seq, now));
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
                remove(streamOf(expiry), identityOf(expiry), now);
            }
        }
        tally.due = expiries.next();
    }

    /**
     * Emits a key-only repeat of each row that is waiting to expire, or {@code Reconciler} would delete it. Such a
     * row cannot be written again in full, since only its key is stored.
     */
    public void repeatExpiringKeys() {
        if (!rowOutput.mayHaveLeftovers() || tally.due == RuleContext.NEVER) {
            return;
        }
        for (WrittenRow row : written.all().values()) {
            RowExpiry expiry = row.expiry();
            if (expiry != null) {
                rowOutput.emit(rowOutput
                        .writer()
                        .draft(streamOf(expiry), identityOf(expiry))
                        .keyOnly(row.seq()));
            }
        }
    }

    /** For a handover to another stage: forgets the rows without an expiry, and returns the highest {@code seq}. */
    long giveUp() {
        long highest = highestFloor();
        for (Map.Entry<Long, WrittenRow> row : written.all().entrySet()) {
            highest = Math.max(highest, row.getValue().seq());
            if (row.getValue().expiry() == null) {
                written.set(row.getKey(), null);
            }
        }
        return highest;
    }

    void giveUp(StreamName streamName, List<?> identity) {
        Long id = rowOutput.writer().draft(streamName, identity).rowId();
        WrittenRow last = written.get(id);
        if (last != null) {
            written.set(id, null);
            raiseFloor(streamName, last.seq());
        }
    }

    private long highestFloor() {
        return tally.floors.values().stream().reduce(0L, Math::max);
    }

    private static StreamName streamOf(RowExpiry expiry) {
        return Labels.parse(StreamName.class, expiry.stream()).orElseThrow();
    }

    private static List<?> identityOf(RowExpiry expiry) {
        return streamOf(expiry).identifyingFields().stream()
                .map(expiry.identity()::get)
                .toList();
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
        return clockOf(highestFloor()) + 1;
    }
}
