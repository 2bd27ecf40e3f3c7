package dev.muster.job;

import dev.muster.output.SerializedRecord;
import dev.muster.output.row.StreamName;
import dev.muster.runtime.RowEmitter;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Keeps the records of a {@code client-status} row in order when the row passes from one stage to another.
 *
 * <p>The stages' records come by different channels, so the old owner's last can arrive after the new owner's first. It
 * is then dropped. Nothing is stored: neither a watermark nor a barrier overtakes the old owner's records.
 */
final class StaleRecordFilter extends AbstractStreamOperator<SerializedRecord>
        implements OneInputStreamOperator<SerializedRecord, SerializedRecord> {
    private static final long serialVersionUID = 1L;

    /** The {@code seq} of the rows that could still be overtaken, roughly oldest first. */
    private transient Map<String, Long> recent;

    @Override
    public void open() throws Exception {
        super.open();
        recent = new LinkedHashMap<>();
    }

    @Override
    public void processElement(StreamRecord<SerializedRecord> element) {
        SerializedRecord record = element.getValue();
        if (record.streamName() != StreamName.CLIENT_STATUS
                || recent.merge(record.key(), record.seq(), Math::max) == record.seq()) {
            output.collect(element);
        }
    }

    @Override
    public void processWatermark(Watermark mark) throws Exception {
        Iterator<Long> oldestFirst = recent.values().iterator();
        while (oldestFirst.hasNext() && RowEmitter.clockOf(oldestFirst.next()) <= mark.getTimestamp()) {
            oldestFirst.remove();
        }
        super.processWatermark(mark);
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) {
        recent.clear();
    }
}
