package dev.muster.log.sink.kafka;

import static java.util.Objects.requireNonNull;

import dev.muster.log.SerializedRecord;
import dev.muster.log.row.StreamName;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Holds a {@code sources} record back until the watermark has reached it and the next checkpoint has completed. By then every writer has handed
 * Kafka the rows up to the record's {@code asOf}. Of the records between two checkpoints only the newest is kept.
 *
 * <p>Nothing is stored: a restored job writes a new {@code sources} record. It is an operator because a function cannot
 * emit when a checkpoint completes.
 */
final class SourcesRowDelay extends AbstractStreamOperator<SerializedRecord>
        implements OneInputStreamOperator<SerializedRecord, SerializedRecord> {
    private static final long serialVersionUID = 1L;

    private transient NavigableMap<Long, SerializedRecord> byCheckpoint;
    private transient @Nullable SerializedRecord newest;
    private transient long watermark;
    private transient long highestSeq;

    @Override
    public void open() throws Exception {
        super.open();
        byCheckpoint = new TreeMap<>();
        watermark = Long.MIN_VALUE;
    }

    @Override
    public void processElement(StreamRecord<SerializedRecord> element) {
        SerializedRecord record = element.getValue();
        // A sources record whose seq does not rise is the Reconciler's copy of one that was released before.
        if (record.streamName() != StreamName.SOURCES || record.seq() <= highestSeq) {
            output.collect(element);
            return;
        }
        highestSeq = record.seq();
        if (record.asOf() == null) {
            // Without an asOf it promises nothing about other rows, and readers need it early to learn of a new epoch.
            release(record);
        } else {
            newest = record;
        }
    }

    @Override
    public void processWatermark(Watermark mark) throws Exception {
        watermark = mark.getTimestamp();
        super.processWatermark(mark);
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        super.snapshotState(context);
        // A stage that is catching up forwards barriers but holds its watermark, so both are needed.
        if (newest != null && requireNonNull(newest.asOf()) <= watermark) {
            byCheckpoint.put(context.getCheckpointId(), newest);
            newest = null;
        }
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) throws Exception {
        super.notifyCheckpointComplete(checkpointId);
        // A completed checkpoint subsumes earlier ones that failed.
        NavigableMap<Long, SerializedRecord> covered = byCheckpoint.headMap(checkpointId, true);
        if (!covered.isEmpty()) {
            output.collect(new StreamRecord<>(covered.lastEntry().getValue()));
            covered.clear();
        }
    }

    @Override
    public void finish() throws Exception {
        if (newest != null) {
            release(newest);
        } else if (!byCheckpoint.isEmpty()) {
            release(byCheckpoint.lastEntry().getValue());
        }
        super.finish();
    }

    private void release(SerializedRecord record) {
        output.collect(new StreamRecord<>(record));
        newest = null;
        byCheckpoint.clear();
    }
}
