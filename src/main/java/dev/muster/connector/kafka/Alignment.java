package dev.muster.connector.kafka;

import dev.muster.input.update.ReaderWatermark;
import java.io.IOException;
import java.util.Set;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.apache.flink.runtime.operators.coordination.OperatorEventGateway;
import org.apache.flink.runtime.operators.coordination.OperatorEventHandler;
import org.apache.flink.runtime.source.event.SourceEventWrapper;
import org.apache.flink.streaming.runtime.tasks.StreamTask;
import org.apache.flink.util.FlinkException;
import org.apache.flink.util.FlinkRuntimeException;
import org.apache.flink.util.SerializedValue;

/**
 * Keeps one subtask's partitions level with all others. It exchanges watermarks with the {@link AlignmentCoordinator},
 * and has the {@link TopicReader} pause the partitions that {@link ReadAhead} picks.
 *
 * <p>Only the decoded lines tell the time, so this runs behind the reader, and reaches it as the head of the same chain.
 * A paused reader does not block its task, so barriers, lookups and reports go on.
 */
final class Alignment implements OperatorEventHandler {
    private static final long REPORT_INTERVAL_MILLIS = 50;

    private final OperatorEventGateway coordinator;
    private final StreamTask<?, ?> task;
    private final ReadAhead readAhead = new ReadAhead();
    private Set<Integer> paused = Set.of();
    private long reportedAt;

    Alignment(OperatorEventGateway coordinator, StreamTask<?, ?> task) {
        this.coordinator = coordinator;
        this.task = task;
    }

    void read(int partition, long clock, int bytes) {
        if (readAhead.add(partition, clock, bytes) && !paused.contains(partition)) {
            pauseOnly(readAhead.toPause());
        }
    }

    /** To be called regularly, also while the watermark stands still, since the answers are what resumes a partition. */
    void report(ReaderWatermark watermark, long now) {
        if (Math.abs(now - reportedAt) >= REPORT_INTERVAL_MILLIS) {
            reportedAt = now;
            coordinator.sendEventToCoordinator(new AlignmentCoordinator.Report(watermark));
        }
    }

    @Override
    public void handleOperatorEvent(OperatorEvent answer) {
        readAhead.advance(((AlignmentCoordinator.Answer) answer).watermark());
        pauseOnly(readAhead.toPause());
    }

    /** The reader of a recreated topic starts with nothing paused. */
    void readerReplaced() {
        pauseOnly(Set.of());
    }

    private void pauseOnly(Set<Integer> partitions) {
        if (partitions.equals(paused)) {
            return;
        }
        paused = partitions;
        try {
            task.dispatchOperatorEvent(
                    task.getConfiguration().getOperatorID(),
                    new SerializedValue<>(new SourceEventWrapper(new TopicReader.PauseOnly(partitions))));
        } catch (IOException | FlinkException e) {
            throw new FlinkRuntimeException("Cannot pause the partitions " + partitions, e);
        }
    }
}
