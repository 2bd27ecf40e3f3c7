package dev.muster.connector.kafka;

import static java.util.Objects.requireNonNullElse;

import dev.muster.input.update.SourceStatus;
import dev.muster.input.update.Update;
import dev.muster.log.row.SourceState;
import dev.muster.serial.CompactType;
import dev.muster.serial.StateFallback;
import dev.muster.state.source.KafkaProgress;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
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
 * in any partition speaks for all of them. Its watermark joins the readers', so holding it holds the job's clock.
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
    private transient @Nullable Long leastBacklog;
    private transient @Nullable Long gainedAt;
    private transient long readersWatermark;
    private transient long movedAt;

    /** That of the checkpoint. The later stages have reached it, so no status may be dated before it. */
    private transient long restoredWatermark;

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
        readersWatermark = TopicClock.NO_WATERMARK;
        movedAt = now();
        restoredWatermark = TopicClock.NO_WATERMARK;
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
        restoredWatermark = progress.watermark();
        liveness.restore(progress, now());
    }

    @Override
    public void processElement(StreamRecord<ReaderReport> element) throws Exception {
        completeRestore();
        ReaderReport report = element.getValue();
        reports.put(report.subtask(), report);
        liveness.hear(report);
        // Until all have reported, the sum of their gaps is too low, and its rise would pass for a new gap.
        if (reports.size() >= report.subtasks()) {
            sumUp();
        }
    }

    @Override
    public void processWatermark(Watermark mark) throws Exception {
        completeRestore();
        readersWatermark = mark.getTimestamp();
        movedAt = now();
        advance();
    }

    private void advance() throws Exception {
        long allowed = Math.min(readersWatermark, Math.max(restoredWatermark, liveness.clockLimit()));
        if (allowed > watermark) {
            watermark = allowed;
            super.processWatermark(new Watermark(watermark));
        }
    }

    private void sumUp() throws Exception {
        long now = now();
        long confirmed = each(ReaderReport::confirmed).min().orElseThrow();
        long contact = each(ReaderReport::contact).min().orElseThrow();
        long backlog = each(ReaderReport::backlog).sum();
        if (contact > 0) {
            liveness.contact(contact);
            gainedAt = leastBacklog != null && backlog < leastBacklog ? (Long) now : gainedAt;
            leastBacklog = Math.min(backlog, requireNonNullElse(leastBacklog, backlog));
        }
        liveness.confirm(confirmed);
        String problem = first(ReaderReport::problem).orElse(null);
        SourceState state = problem != null
                ? SourceState.STALE
                : now - confirmed <= LIVE_LAG_MILLIS ? SourceState.LIVE : SourceState.CATCHING_UP;
        if (state == SourceState.CATCHING_UP) {
            problem = delay(now - contact, now - movedAt);
        }
        SourceStatus status = liveness.describe(
                        SourceStatus.of(source, state), each(ReaderReport::gaps).sum())
                .problem(problem)
                .gainedAt(gainedAt)
                .keepsTimes(true)
                .build();
        advance();
        if (isNews(status) || now >= nextStatusAt) {
            reported = status;
            nextStatusAt = now + STATUS_INTERVAL_MILLIS;
            output.collect(new StreamRecord<>(Update.of(status), Math.max(restoredWatermark, watermark) + 1));
        }
    }

    /** Why the readers are behind, as a clause for people. */
    private String delay(long millisSinceContact, long millisSinceProgress) {
        if (millisSinceContact > LIVE_LAG_MILLIS) {
            return "the brokers have not answered for all its partitions";
        }
        return first(ReaderReport::openTransaction)
                .map(partition -> "a transaction stays open in partition " + partition)
                .orElse(
                        millisSinceProgress > LIVE_LAG_MILLIS
                                ? "Muster's job takes in no messages, because its output takes no records or it is overloaded"
                                : "its messages are not all read yet");
    }

    private boolean isNews(SourceStatus status) {
        return reported == null
                || reported.state() != status.state()
                || reported.gaps() != status.gaps()
                || reported.incomplete() != status.incomplete();
    }

    private LongStream each(ToLongFunction<ReaderReport> field) {
        return reports.values().stream().mapToLong(field);
    }

    private <T> Optional<T> first(Function<ReaderReport, @Nullable T> field) {
        return reports.values().stream().map(field).filter(Objects::nonNull).findFirst();
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        super.snapshotState(context);
        completeRestore();
        stored.update(List.of(liveness.snapshot()
                .partitions(List.of())
                .watermark(Math.max(restoredWatermark, watermark))
                .build()));
    }

    private long now() {
        return getProcessingTimeService().getCurrentProcessingTime();
    }
}
