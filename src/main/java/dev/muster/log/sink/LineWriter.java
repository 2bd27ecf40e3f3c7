package dev.muster.log.sink;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.SerializedRecord;
import dev.muster.log.row.StreamName;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.connector.sink2.SinkWriter;

/**
 * Writes records as lines, and flushes them on a short timer. A {@code sources} record is held until the watermark
 * reaches its {@code asOf}, so that it follows all rows up to that time.
 *
 * <p>Closing must not flush. Flink flushes before every orderly end, and after a failed write a second failure in
 * {@code close} would take down the whole TaskManager.
 */
public abstract class LineWriter implements SinkWriter<SerializedRecord> {
    private static final long FLUSH_MILLIS = 200;

    private final ProcessingTimeService time;
    private final Deque<SerializedRecord> held = new ArrayDeque<>();
    private long watermark = Long.MIN_VALUE;
    private boolean flushScheduled;

    protected LineWriter(ProcessingTimeService time) {
        this.time = time;
    }

    protected abstract void append(SerializedRecord record) throws IOException;

    /** Whether the output has lost rows of a stream, in which case its repeats are written instead of dropped. */
    protected boolean lacks(StreamName streamName) {
        return false;
    }

    /** Makes all that was written visible to readers. */
    protected abstract void flushStreams() throws IOException;

    @Override
    public void write(SerializedRecord record, Context context) throws IOException {
        if (record.repeat() && (record.keyOnly() || !lacks(record.streamName()))) {
            return;
        }
        if (record.streamName() == StreamName.SOURCES) {
            held.add(record);
            release(watermark);
            return;
        }
        append(record);
        if (!flushScheduled) {
            flushScheduled = true;
            // Flink fails the task if the callback throws.
            var unused = time.registerTimer(time.getCurrentProcessingTime() + FLUSH_MILLIS, due -> {
                flushScheduled = false;
                flushStreams();
            });
        }
    }

    @Override
    public void writeWatermark(Watermark mark) throws IOException {
        watermark = mark.getTimestamp();
        release(watermark);
    }

    @Override
    public void flush(boolean endOfInput) throws IOException {
        flushStreams();
        release(endOfInput ? Long.MAX_VALUE : watermark);
    }

    private void release(long upTo) throws IOException {
        while (!held.isEmpty() && requireNonNullElse(held.element().asOf(), Long.MIN_VALUE) <= upTo) {
            flushStreams();
            append(held.remove());
            flushStreams();
        }
    }
}
