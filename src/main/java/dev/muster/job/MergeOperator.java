package dev.muster.job;

import static java.util.Objects.requireNonNull;

import dev.muster.connector.kafka.ReaderWatermarks;
import dev.muster.input.update.ReaderWatermark;
import dev.muster.input.update.Update;
import dev.muster.serial.CompactType;
import dev.muster.state.cluster.JobId;
import dev.muster.state.source.HeldUpdate;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Predicate;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Merges the updates of Kafka's partitions by clock time, ahead of {@link Intake} and {@code by-job}, which apply
 * updates as they arrive. Without it, a job's update from a partition that is ahead would end waits that an update from
 * a slower one was to cancel.
 *
 * <p>An update is held until all {@link ReaderWatermarks} have reached it. The readers pause the partitions that are far
 * ahead, which bounds what is held. Nothing is held while all partitions are at the present, since a quiet partition's
 * watermark moves only with each lookup and would delay every update.
 */
final class MergeOperator extends AbstractStreamOperator<Addressed>
        implements OneInputStreamOperator<Addressed, Addressed> {
    private static final long serialVersionUID = 1L;

    /** How far the slowest partition may be behind the wall clock, and so an update out of order, before any is held. */
    private static final long TOLERATED_LAG_MILLIS = 1_000;

    private static final long REQUEST_WAIT_MILLIS = 2_000;

    private record Entry(long clock, long arrival, long heldAt, Addressed addressed) {}

    private transient ListState<HeldUpdate.Batch> stored;
    private transient Queue<Entry> held;
    private transient long arrivals;
    private transient ReaderWatermarks readers;
    private transient long readersWatermark;

    /** Every subtask sees all stored updates, and takes those of its own jobs and a copy of each node's. */
    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        held = new PriorityQueue<>(Comparator.comparingLong(Entry::clock).thenComparingLong(Entry::arrival));
        readers = new ReaderWatermarks();
        readersWatermark = Long.MIN_VALUE;
        stored = context.getOperatorStateStore()
                .getUnionListState(new ListStateDescriptor<>("held", CompactType.of(HeldUpdate.Batch.class)));
        TaskInfo task = getRuntimeContext().getTaskInfo();
        int self = task.getIndexOfThisSubtask();
        for (HeldUpdate.Batch batch : stored.get()) {
            for (HeldUpdate entry : batch.updates()) {
                Update update = HeldUpdates.restore(entry);
                JobId job = update.jobId();
                Addressed addressed =
                        job == null ? Addressed.toSubtask(self, update) : Addressed.toOwner(job.key(), update);
                if (Addressed.subtask(addressed.address(), task.getNumberOfParallelSubtasks()) == self) {
                    held.add(new Entry(entry.clock(), arrivals++, now(), addressed));
                }
            }
        }
        stored.clear();
    }

    @Override
    public void open() throws Exception {
        super.open();
        keepRefusingRequests(now());
    }

    @Override
    public void processElement(StreamRecord<Addressed> element) {
        Addressed addressed = element.getValue();
        ReaderWatermark reader = addressed.update().readerWatermark();
        if (reader != null) {
            readersWatermark = readers.update(reader);
            release(dueUntil());
        } else if (!addressed.races()) {
            output.collect(element);
        } else {
            held.add(new Entry(element.getTimestamp(), arrivals++, now(), addressed));
            release(dueUntil());
        }
    }

    /** The latest clock time that need not wait. */
    private long dueUntil() {
        return readersWatermark >= now() - TOLERATED_LAG_MILLIS ? Long.MAX_VALUE : readersWatermark + 1;
    }

    /** Releases what is left of a topic that the job no longer reads. The readers' own watermarks come first. */
    @Override
    public void processWatermark(Watermark mark) throws Exception {
        release(mark.getTimestamp());
        super.processWatermark(mark);
    }

    private void release(long until) {
        while (!held.isEmpty() && held.element().clock() <= until) {
            Entry entry = held.remove();
            output.collect(new StreamRecord<>(entry.addressed(), entry.clock()));
        }
    }

    /**
     * A partition can be stuck for long, so a request that has waited goes on, to be answered with retry. It is dated at
     * the watermark, or it would move its job's clock past the updates that stay.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer throws.
    private void keepRefusingRequests(long now) {
        if (readersWatermark >= 0) {
            Predicate<Entry> overdue = entry ->
                    entry.addressed().update().disruption() != null && now - entry.heldAt() >= REQUEST_WAIT_MILLIS;
            for (Entry entry : held.stream().filter(overdue).toList()) {
                Update untrusted = Update.of(
                        requireNonNull(entry.addressed().update().disruption()).untrusted());
                output.collect(new StreamRecord<>(
                        new Addressed(entry.addressed().address(), untrusted, false), readersWatermark + 1));
            }
            held.removeIf(overdue);
        }
        getProcessingTimeService().registerTimer(now() + REQUEST_WAIT_MILLIS, this::keepRefusingRequests);
    }

    private long now() {
        return getProcessingTimeService().getCurrentProcessingTime();
    }

    /** Of a node's copies the first is stored, as it is the first subtask's {@link NodeDirectory} that is. */
    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        super.snapshotState(context);
        stored.update(List.of(new HeldUpdate.Batch(held.stream()
                .filter(entry -> entry.addressed().update().node() == null
                        || entry.addressed().isFirstCopy())
                .sorted(Comparator.comparingLong(Entry::arrival))
                .map(entry -> HeldUpdates.store(entry.clock(), entry.addressed().update()))
                .toList())));
    }
}
