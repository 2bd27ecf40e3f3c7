package dev.muster.job;

import dev.muster.log.SerializedRecord;
import dev.muster.log.row.StreamName;
import dev.muster.runtime.RowEmitter;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Drops a {@code client-status} record that arrives after a newer one of the same row.
 *
 * <p>When a job becomes a system job, its rows pass from the {@code by-job} stage to {@code by-system-job}. The two
 * send by different channels, so the last record of the first can arrive after the first record of the second. This
 * needs no state: the older record always arrives before the next barrier, and before a watermark past its time.
 */
final class StaleRecordFilter extends AbstractStreamOperator<SerializedRecord>
        implements OneInputStreamOperator<SerializedRecord, SerializedRecord> {
    private static final long serialVersionUID = 1L;

    /** The highest {@code seq} of each row for which an older record could still come, roughly oldest first. */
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
