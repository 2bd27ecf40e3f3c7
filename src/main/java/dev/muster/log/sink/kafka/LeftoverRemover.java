package dev.muster.log.sink.kafka;

import static java.util.Objects.requireNonNull;

import dev.muster.kafka.Brokers;
import dev.muster.log.Header;
import dev.muster.log.OutputRecord;
import dev.muster.log.RecordWriter;
import dev.muster.log.SerializedRecord;
import dev.muster.log.row.ViolationRow;
import dev.muster.log.row.ViolationRowBuilder;
import java.time.Instant;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Removes the rows that an earlier run has left in the topics and that this run does not know of.
 *
 * <p>With at-least-once delivery, records written after the last checkpoint stay in the topics, and the restored job
 * may never write their keys again. So this reads the cluster's keys at the start, and forgets each one that the job
 * writes or repeats. The rest get tombstones once the job has caught up; before that it may still write them. It has no
 * state: the next start reads the topics again.
 */
final class LeftoverRemover extends AbstractStreamOperator<SerializedRecord>
        implements OneInputStreamOperator<SerializedRecord, SerializedRecord> {
    private static final long serialVersionUID = 1L;

    private final Brokers brokers;
    private final ProducerSettings producerSettings;
    private final boolean live;

    private transient Leftovers leftovers;
    /** The watermark at which the job has come as far as any earlier run. A replay knows it only at its end. */
    private transient long caughtUpAt;

    private transient long watermark;

    LeftoverRemover(Brokers brokers, ProducerSettings producerSettings, boolean live) {
        this.brokers = brokers;
        this.producerSettings = producerSettings;
        this.live = live;
    }

    /** Flink opens a chain last operator first, so the sink has created the topics. Checkpoints wait for this. */
    @Override
    public void open() throws Exception {
        super.open();
        watermark = Long.MIN_VALUE;
        caughtUpAt = live ? getProcessingTimeService().getCurrentProcessingTime() : Long.MAX_VALUE;
        TaskInfo task = getRuntimeContext().getTaskInfo();
        leftovers = Leftovers.read(
                brokers,
                producerSettings,
                key -> SerializedRecord.writerOf(key, task.getNumberOfParallelSubtasks())
                        == task.getIndexOfThisSubtask());
    }

    @Override
    public void processElement(StreamRecord<SerializedRecord> element) {
        SerializedRecord record = element.getValue();
        leftovers.claim(record.streamName(), record.key());
        if (!live && record.asOf() != null) {
            caughtUpAt = record.asOf();
            removeIfCaughtUp();
        }
        // Here a restored job writes its rows as ordinary records, so a repeat only claims its key.
        if (!record.repeat()) {
            output.collect(element);
        }
    }

    @Override
    public void processWatermark(Watermark mark) throws Exception {
        // Flink's final watermark can come before a restored job has written its rows again.
        if (mark.getTimestamp() < Long.MAX_VALUE) {
            watermark = mark.getTimestamp();
            removeIfCaughtUp();
        }
        super.processWatermark(mark);
    }

    private void removeIfCaughtUp() {
        if (watermark >= caughtUpAt) {
            leftovers.firing().forEach(episode -> output.collect(new StreamRecord<>(resolved(episode))));
            leftovers.tombstones().forEach(tombstone -> output.collect(new StreamRecord<>(tombstone)));
            leftovers.clear();
        }
    }

    private SerializedRecord resolved(OutputRecord episode) {
        Header header = episode.header();
        Instant now = Instant.ofEpochMilli(Math.max(watermark, header.time().toEpochMilli()));
        ViolationRow row = ViolationRowBuilder.builder((ViolationRow) requireNonNull(episode.row()))
                .state(ViolationRow.State.RESOLVED)
                .until(now)
                .resolvedAt(now)
                .build();
        return new RecordWriter(header.cluster(), header.epoch()).write(row, header.seq() + 1, now.toEpochMilli());
    }
}
