package dev.muster.connector.kafka;

import dev.muster.input.update.ReaderWatermark;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.jspecify.annotations.Nullable;

/**
 * Answers each reader's watermark with the combined one of all readers, which its {@link ReadAhead} needs.
 *
 * <p>The coordinators of a job's topics share one {@link ReaderWatermarks}, and Flink calls them all on one thread.
 * Readers repeat their reports, so nothing is checkpointed.
 */
final class AlignmentCoordinator implements OperatorCoordinator {
    record Report(ReaderWatermark watermark) implements OperatorEvent {}

    record Answer(long watermark) implements OperatorEvent {
        /** Otherwise one that is sent to a task as it stops would fail the job. */
        @Override
        public boolean isLossTolerant() {
            return true;
        }
    }

    record Factory(OperatorID operator, String topic) implements Provider {
        @Override
        public OperatorID getOperatorId() {
            return operator;
        }

        @Override
        public OperatorCoordinator create(Context context) {
            return new AlignmentCoordinator(topic, (ReaderWatermarks) context.getCoordinatorStore()
                    .compute(
                            ReaderWatermarks.class,
                            (key, shared) -> Objects.requireNonNullElseGet(shared, ReaderWatermarks::new)));
        }
    }

    private final String topic;
    private final ReaderWatermarks watermarks;
    private final Map<Integer, SubtaskGateway> readers = new HashMap<>();

    private AlignmentCoordinator(String topic, ReaderWatermarks watermarks) {
        this.topic = topic;
        this.watermarks = watermarks;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The next answer replaces one that is lost.
    public void handleEventFromOperator(int subtask, int attempt, OperatorEvent event) {
        SubtaskGateway reader = readers.get(subtask);
        if (reader != null) {
            reader.sendEvent(new Answer(watermarks.update(((Report) event).watermark())));
        }
    }

    @Override
    public void executionAttemptReady(int subtask, int attempt, SubtaskGateway gateway) {
        readers.put(subtask, gateway);
    }

    @Override
    public void executionAttemptFailed(int subtask, int attempt, @Nullable Throwable reason) {
        readers.remove(subtask);
    }

    @Override
    public void subtaskReset(int subtask, long checkpoint) {
        watermarks.reset(topic);
    }

    @Override
    public void resetToCheckpoint(long checkpoint, byte @Nullable [] nothing) {
        readers.clear();
        watermarks.reset(topic);
    }

    @Override
    public void checkpointCoordinator(long checkpoint, CompletableFuture<byte[]> state) {
        state.complete(new byte[0]);
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) {}

    @Override
    public void start() {}

    @Override
    public void close() {}
}
