package dev.muster.pipeline;

import dev.muster.model.Published;
import dev.muster.model.Topic;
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
final class Handover extends AbstractStreamOperator<Published> implements OneInputStreamOperator<Published, Published> {
    private static final long serialVersionUID = 1L;

    /** The {@code seq} of the rows that could still be overtaken, roughly oldest first. */
    private transient Map<String, Long> recent;

    @Override
    public void open() throws Exception {
        super.open();
        recent = new LinkedHashMap<>();
    }

    @Override
    public void processElement(StreamRecord<Published> element) {
        Published record = element.getValue();
        if (record.topic() != Topic.CLIENT_STATUS
                || recent.merge(record.key(), record.seq(), Math::max) == record.seq()) {
            output.collect(element);
        }
    }

    @Override
    public void processWatermark(Watermark mark) throws Exception {
        Iterator<Long> oldestFirst = recent.values().iterator();
        while (oldestFirst.hasNext() && WrittenRows.clockOf(oldestFirst.next()) <= mark.getTimestamp()) {
            oldestFirst.remove();
        }
        super.processWatermark(mark);
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) {
        recent.clear();
    }
}
