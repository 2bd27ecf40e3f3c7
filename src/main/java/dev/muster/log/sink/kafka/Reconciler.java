package dev.muster.log.sink.kafka;

import static java.util.Objects.requireNonNull;

import dev.muster.config.Delivery;
import dev.muster.kafka.Brokers;
import dev.muster.log.Header;
import dev.muster.log.OutputRecord;
import dev.muster.log.RecordWriter;
import dev.muster.log.SerializedRecord;
import dev.muster.log.row.ViolationRow;
import dev.muster.log.row.ViolationRowBuilder;
import dev.muster.log.sink.kafka.Finding.RowKey;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.operators.ProcessingTimeService.ProcessingTimeCallback;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.kafka.common.errors.AuthorizationException;
import org.jspecify.annotations.Nullable;

/**
 * Makes each key's last message agree with the job, whatever other runs have written.
 *
 * <p>With at-least-once delivery a crashed run's records from after the last checkpoint stay in the topics, and a zombie
 * can add more at any time. So this reads the topics at the start, and a live job has a {@link TopicAudit} follow them.
 *
 * <ul>
 *   <li>A row that the job does not know is a leftover. It gets a tombstone once the job has caught up; before that the
 *       job may still write it.
 *   <li>A row that was overwritten gets a copy of its newest message, under the same {@code seq}. The audit checks the
 *       copy too, so one that has overtaken a still newer message is corrected in turn.
 *   <li>Where that cannot help, the job is restarted, and writes all its rows again.
 * </ul>
 *
 * <p>It stores nothing of this: the next start reads the topics again.
 */
final class Reconciler extends Sequencer {
    private static final long serialVersionUID = 1L;

    /** In clock time, so that two jobs which share their output by mistake still get on, and a blind one stays up. */
    private static final Duration TAKEOVER_DELAY = Duration.ofSeconds(20);

    private final Brokers brokers;
    private final ProducerSettings producerSettings;
    private final boolean live;

    private transient @Nullable TopicAudit audit;

    /** While there is an audit, the job's current rows with their last {@code seq}; 0 if it has only named one. */
    private transient Map<RowKey, Long> known;

    /** The rows whose last message the audit has not found, with its {@code seq}. */
    private transient Map<RowKey, Long> missed;

    private transient Map<RowKey, Finding> leftovers;
    /** The watermark at which the job has come as far as the leftovers' run. A replay knows it only at its end. */
    private transient long caughtUpAt;

    private transient long takeOverAt;
    private transient long watermark;

    Reconciler(Brokers brokers, ProducerSettings producerSettings, boolean live) {
        super(producerSettings.delivery());
        this.brokers = brokers;
        this.producerSettings = producerSettings;
        this.live = live;
    }

    /** Flink opens a chain last operator first, so the sink has created the topics. Checkpoints wait for this. */
    @Override
    public void open() throws Exception {
        super.open();
        known = new HashMap<>();
        missed = new HashMap<>();
        leftovers = new HashMap<>();
        caughtUpAt = live ? now() : Long.MAX_VALUE;
        takeOverAt = Long.MAX_VALUE;
        watermark = Long.MIN_VALUE;
        try {
            TopicScanner topics = new TopicScanner(brokers, producerSettings);
            TopicScanner.Inventory inventory = topics.inventory(this::writes);
            leftovers = inventory.rows();
            startAbove(inventory.highestSeq());
            if (live && producerSettings.delivery() == Delivery.AT_LEAST_ONCE) {
                audit = new TopicAudit(topics, this::writes, this::lastSeq);
                audit.start(
                        findings -> onTaskThread(time -> reconcile(findings)),
                        failure -> onTaskThread(time -> cannotRead(failure)));
            }
        } catch (AuthorizationException e) {
            cannotRead(e);
        }
    }

    private boolean writes(String key) {
        TaskInfo task = getRuntimeContext().getTaskInfo();
        return SerializedRecord.writerOf(key, task.getNumberOfParallelSubtasks()) == task.getIndexOfThisSubtask();
    }

    private void cannotRead(RuntimeException failure) {
        if (!(failure instanceof AuthorizationException)) {
            throw failure;
        }
        LOG.warn(
                "Without the right to read the topics {}.*, what a crash or a failover has left there stays",
                producerSettings.prefix());
    }

    @Override
    public void processElement(StreamRecord<SerializedRecord> element) {
        SerializedRecord record = element.getValue();
        if (!live && record.asOf() != null) {
            caughtUpAt = record.asOf();
            removeIfCaughtUp();
        }
        // Here a restored job writes its rows as ordinary records, so a repeat only claims its key.
        if (!record.repeat()) {
            emit(record);
        }
        if (record.streamName().needsEveryRow()) {
            claim(record);
        }
    }

    /** Notes that the job knows this row, which is therefore no leftover. */
    private void claim(SerializedRecord record) {
        RowKey key = RowKey.of(record);
        Finding leftover = leftovers.remove(key);
        if (audit == null) {
            return;
        }
        if (record.deleted()) {
            known.remove(key);
        } else if (!record.repeat()) {
            known.put(key, lastSeq());
        } else if (known.putIfAbsent(key, 0L) == null && leftover != null && leftover.overwritten()) {
            audit.suspect(key);
        }
    }

    private void reconcile(Collection<Finding> findings) throws IOException {
        Map<RowKey, Long> missedBefore = missed;
        missed = new HashMap<>();
        for (Finding found : findings) {
            SerializedRecord newest = found.newest();
            RowKey key = RowKey.of(newest);
            Long written = known.get(key);
            if (newest.seq() > lastSeq()) {
                takeOverAt = Math.min(takeOverAt, now() + TAKEOVER_DELAY.toMillis());
            } else if (written != null && newest.seq() < written) {
                // The job's message is on its way to Kafka. If it still is a round later, compaction has dropped it.
                if (written.equals(missedBefore.get(key))) {
                    throw new IOException(
                            "Another run has overwritten a row in " + producerSettings.topic(key.streamName()));
                }
                missed.put(key, written);
                requireNonNull(audit).suspect(key);
            } else if (written == null && key.streamName().needsEveryRow() && !found.removed()) {
                leftovers.put(key, found);
                caughtUpAt = now();
            } else if (found.overwritten()) {
                output.collect(new StreamRecord<>(newest));
            }
        }
    }

    @Override
    public void processWatermark(Watermark mark) throws Exception {
        // Flink's final watermark can come before a restored job has written its rows again.
        if (mark.getTimestamp() < Long.MAX_VALUE) {
            watermark = mark.getTimestamp();
            removeIfCaughtUp();
        }
        if (watermark >= takeOverAt) {
            throw new IOException("A later run has written the rows of cluster " + producerSettings.cluster() + " to "
                    + producerSettings.prefix() + ".*; each Muster needs an output of its own");
        }
        super.processWatermark(mark);
    }

    private void removeIfCaughtUp() {
        if (watermark < caughtUpAt || leftovers.isEmpty()) {
            return;
        }
        leftovers.forEach((key, found) -> {
            if (found.firing() != null) {
                emit(resolved(found.firing()));
            }
            emit(SerializedRecord.of(key.streamName(), key.key(), 0, true, new byte[0]));
        });
        leftovers = new HashMap<>();
    }

    private SerializedRecord resolved(OutputRecord episode) {
        Header header = episode.header();
        Instant now = Instant.ofEpochMilli(Math.max(watermark, header.time().toEpochMilli()));
        ViolationRow row = ViolationRowBuilder.builder((ViolationRow) requireNonNull(episode.row()))
                .state(ViolationRow.State.RESOLVED)
                .until(now)
                .resolvedAt(now)
                .build();
        return new RecordWriter(header.cluster(), header.epoch()).write(row, 0, now.toEpochMilli());
    }

    /** A timer that is due at once. Unlike a mail, it is dropped once the input has ended. */
    @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer throws.
    private void onTaskThread(ProcessingTimeCallback action) {
        getProcessingTimeService().registerTimer(now(), action);
    }

    private long now() {
        return getProcessingTimeService().getCurrentProcessingTime();
    }

    @Override
    public void close() throws Exception {
        if (audit != null) {
            audit.close();
        }
        super.close();
    }
}
