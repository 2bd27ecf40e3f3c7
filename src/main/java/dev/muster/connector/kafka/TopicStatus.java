package dev.muster.connector.kafka;

import dev.muster.input.update.SourceStatus;
import dev.muster.input.update.Update;
import dev.muster.log.row.SourceState;
import dev.muster.serial.CompactType;
import dev.muster.serial.StateFallback;
import dev.muster.state.source.KafkaProgress;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Makes one source status of the reports of a topic's readers. A topic is as live as its worst reader, and a heartbeat
 * in any partition speaks for all of them.
 */
final class TopicStatus extends AbstractStreamOperator<Update> implements OneInputStreamOperator<ReaderReport, Update> {
    private static final long serialVersionUID = 1L;
    private static final long STATUS_INTERVAL_MILLIS = 1_000;

    /** How far a reader may be behind the writers and still count as live. */
    private static final long LIVE_LAG_MILLIS = 5_000;

    private final String source;
    private final StateFallback<KafkaProgress> fallback;

    private transient ListState<KafkaProgress> stored;
    private transient SourceLiveness liveness;
    private transient boolean restored;
    private transient Map<Integer, ReaderReport> reports;
    private transient @Nullable SourceStatus reported;
    private transient long nextStatusAt;
    private transient long watermark;

    TopicStatus(String source, StateFallback<KafkaProgress> fallback) {
        this.source = source;
        this.fallback = fallback;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        stored = context.getOperatorStateStore()
                .getListState(new ListStateDescriptor<>("liveness", CompactType.of(KafkaProgress.class)));
        liveness = new SourceLiveness();
        reports = new TreeMap<>();
        watermark = TopicClock.NO_WATERMARK;
        stored.get().forEach(this::restore);
    }

    /** Deferred to the first report or barrier, because the fallback needs all readers to have started. */
    private void completeRestore() throws Exception {
        if (!restored) {
            fallback.find(getOperatorStateBackend(), getRuntimeContext()).forEach(this::restore);
            restored = true;
        }
    }

    private void restore(KafkaProgress progress) {
        restored = true;
        liveness.restore(progress, now());
    }

    @Override
    public void processElement(StreamRecord<ReaderReport> element) throws Exception {
        completeRestore();
        ReaderReport report = element.getValue();
        reports.put(report.subtask(), report);
        ReaderReport.Heartbeat heartbeat = report.heartbeat();
        if (heartbeat != null) {
            liveness.heartbeat(heartbeat.time(), heartbeat.clock(), heartbeat.readAt());
        }
        // Until all have reported, the sum of their gaps is too low, and its rise would pass for a new gap.
        if (reports.size() >= report.subtasks()) {
            sumUp();
        }
    }

    private void sumUp() {
        long now = now();
        long confirmed = each(ReaderReport::confirmed).min().orElseThrow();
        long contact = each(ReaderReport::contact).min().orElseThrow();
        if (contact > 0) {
            liveness.contact(contact);
        }
        liveness.message(each(ReaderReport::lastMessage).max().orElseThrow());
        liveness.confirm(confirmed);
        String problem = reports.values().stream()
                .map(ReaderReport::problem)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        SourceState state = problem != null
                ? SourceState.STALE
                : now - confirmed <= LIVE_LAG_MILLIS ? SourceState.LIVE : SourceState.CATCHING_UP;
        long gaps = each(ReaderReport::gaps).sum();
        if (reported == null || reported.state() != state || reported.gaps() != gaps || now >= nextStatusAt) {
            reported = SourceStatus.of(source, state)
                    .lastHeard(liveness.lastHeard())
                    .completeTo(liveness.completeTo())
                    .gaps(gaps)
                    .problem(problem)
                    .keepsTimes(true)
                    .build();
            nextStatusAt = now + STATUS_INTERVAL_MILLIS;
            long time = Math.max(watermark, each(ReaderReport::watermark).min().orElseThrow()) + 1;
            output.collect(new StreamRecord<>(Update.of(reported), time));
        }
    }

    private LongStream each(ToLongFunction<ReaderReport> field) {
        return reports.values().stream().mapToLong(field);
    }

    @Override
    public void processWatermark(Watermark mark) throws Exception {
        watermark = mark.getTimestamp();
        super.processWatermark(mark);
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        super.snapshotState(context);
        completeRestore();
        stored.update(List.of(new KafkaProgress(
                List.of(),
                watermark,
                0,
                liveness.lastHeard(),
                liveness.newestHeartbeat(),
                liveness.completeTo(),
                null)));
    }

    private long now() {
        return getProcessingTimeService().getCurrentProcessingTime();
    }
}
