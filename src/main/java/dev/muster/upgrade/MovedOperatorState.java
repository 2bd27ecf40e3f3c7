package dev.muster.upgrade;

import dev.muster.log.Json;
import dev.muster.runtime.Epoch;
import dev.muster.serial.CompactType;
import dev.muster.serial.StateFallback;
import dev.muster.state.Stamp;
import dev.muster.state.source.KafkaProgress;
import dev.muster.state.source.KafkaProgressBuilder;
import dev.muster.state.source.NodeDrain;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.api.common.typeinfo.Types;

/**
 * Finds the operator state that release 0.1.0 kept in one subtask or operator, and that several need now. Flink hands
 * such state to only one of them, so it reaches the others through the {@link Noticeboard}.
 *
 * @param mayResume whether the job may be restored at all. A subtask that gets no state cannot tell a restore from a
 *     fresh start, so this keeps a fresh start from asking the JobManager
 */
public record MovedOperatorState(boolean mayResume) {
    private static final Stamp OLDEST = new Stamp(Long.MIN_VALUE, Instant.EPOCH);
    private static final String EPOCH = "epoch";
    private static final long LIVE_LAG_MILLIS = 60_000;

    /** For {@code intake}. Release 0.1.0 stored only the ids of the draining nodes, in a list that Flink splits among the subtasks. */
    public StateFallback<NodeDrain> drains() {
        return (store, runtime) -> {
            // Both are union states, so all subtasks take the same branch, and gather cannot wait for one that skipped
            // it.
            Set<String> restored = store.getRegisteredStateNames();
            if (!restored.contains(EPOCH) || restored.contains("node-drains")) {
                return List.of();
            }
            new Noticeboard(runtime, EPOCH)
                    .post(List.of(Epoch.state(store).get().iterator().next().toString()));
            List<String> own = take(store, new ListStateDescriptor<>("draining-nodes", Types.STRING));
            return new Noticeboard(runtime, "draining-nodes")
                    .gather(own).stream()
                            .map(node -> new NodeDrain(node, OLDEST, true, null))
                            .toList();
        };
    }

    /**
     * For the stages that release 0.1.0 lacks. They ask once a record or barrier has come through {@code intake}, so after
     * {@link #drains} has posted its epoch.
     */
    public StateFallback<Long> epoch() {
        return ifResuming((store, runtime) -> new Noticeboard(runtime, EPOCH)
                .read().stream().map(Long::valueOf).toList());
    }

    /** For the readers of a topic. Release 0.1.0 had one reader, which stored the progress of all partitions. */
    public StateFallback<KafkaProgress> readerProgress(String topic) {
        return ifResuming((store, runtime) -> {
            List<KafkaProgress> own =
                    take(store, new ListStateDescriptor<>("progress", CompactType.of(KafkaProgress.class)));
            return parse(progressBoard(runtime, topic)
                    .gather(own.stream()
                            .map(MovedOperatorState::withLiveness)
                            .map(Json::write)
                            .toList()));
        });
    }

    /**
     * Release 0.1.0 did not store whether it had been live. In a backlog its watermark lay far behind its last contact
     * with the brokers, and only the first heartbeat was confirmed.
     */
    static KafkaProgress withLiveness(KafkaProgress stored) {
        Long known = stored.heartbeat() == null ? stored.lastHeard() : stored.heartbeat();
        Long reached = stored.heartbeat() == null ? Long.valueOf(stored.watermark()) : stored.completeTo();
        return KafkaProgressBuilder.builder(stored)
                .wasLive(known != null && reached != null && known - reached <= LIVE_LAG_MILLIS)
                .build();
    }

    /** For a topic's status operator. That one reader also stored when the sender was last heard. */
    public StateFallback<KafkaProgress> senderLiveness(String topic) {
        return ifResuming(
                (store, runtime) -> parse(progressBoard(runtime, topic).read()));
    }

    private <T> StateFallback<T> ifResuming(StateFallback<T> fallback) {
        return mayResume ? fallback : StateFallback.none();
    }

    private static Noticeboard progressBoard(RuntimeContext runtime, String topic) {
        return new Noticeboard(runtime, "progress:" + topic);
    }

    private static List<KafkaProgress> parse(List<String> notes) {
        return notes.stream().map(note -> Json.read(note, KafkaProgress.class)).toList();
    }

    /** Empties this subtask's part of a restored list state, and gives what was in it. */
    private static <T> List<T> take(OperatorStateStore store, ListStateDescriptor<T> descriptor) throws Exception {
        List<T> entries = new ArrayList<>();
        if (store.getRegisteredStateNames().contains(descriptor.getName())) {
            ListState<T> state = store.getListState(descriptor);
            state.get().forEach(entries::add);
            state.clear();
        }
        return entries;
    }
}
