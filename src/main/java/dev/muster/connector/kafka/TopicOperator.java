package dev.muster.connector.kafka;

import static java.util.Objects.requireNonNull;

import dev.muster.input.Decoded;
import dev.muster.input.FutureTime;
import dev.muster.input.update.SourceStatus;
import dev.muster.input.update.Update;
import dev.muster.output.row.Reject;
import dev.muster.output.row.SourceState;
import dev.muster.scheduler.LineDecoder;
import dev.muster.serial.CompactType;
import dev.muster.state.KafkaProgress;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns a topic's messages into updates with clock times, and emits watermarks and the source's status.
 *
 * <p>It is an operator because a function cannot emit watermarks. The topic's end offsets are looked up on another
 * thread, and applied on the task's thread, between messages.
 */
final class TopicOperator extends AbstractStreamOperator<Update>
        implements OneInputStreamOperator<KafkaMessage, Update> {
    private static final long serialVersionUID = 1L;

    /** Not the inherited one, which is named after Flink's class and so is off in local runs. */
    private static final Logger LOGGER = LoggerFactory.getLogger(TopicOperator.class);

    private static final long TICK_MILLIS = 50;
    /** How soon a watermark follows a message. The later stages wait for it, so it adds to the delay of an alert. */
    private static final long WATERMARK_DELAY_MILLIS = 5;

    private static final long LOOKUP_INTERVAL_MILLIS = 200;
    private static final long STATUS_INTERVAL_MILLIS = 1_000;

    /** How far the reader may be behind the writers and still count as live. */
    private static final long LIVE_LAG_MILLIS = 5_000;

    private final Brokers brokers;
    private final String topic;
    private final String format;

    private transient ListState<KafkaProgress> stored;
    private transient TopicClock clock;
    private transient SourceLiveness liveness;
    private transient LineDecoder decoder;
    private transient Counter linesRead;
    private transient EndOffsetPoller poller;
    private transient ExecutorService lookupThread;

    private transient @Nullable Future<EndOffsets> endOffsets;
    private transient @Nullable String problem;
    private transient @Nullable SourceState reported;
    private transient long nextLookupAt;
    private transient long nextStatusAt;
    private transient long emittedWatermark;
    private transient boolean watermarkScheduled;

    TopicOperator(Brokers brokers, String topic, String format) {
        this.brokers = brokers;
        this.topic = topic;
        this.format = format;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        stored = context.getOperatorStateStore()
                .getListState(new ListStateDescriptor<>("progress", CompactType.of(KafkaProgress.class)));
        clock = new TopicClock();
        liveness = new SourceLiveness();
        for (KafkaProgress progress : stored.get()) {
            clock.restore(progress);
            liveness.restore(progress, now());
        }
    }

    @Override
    public void open() throws Exception {
        super.open();
        decoder = new LineDecoder(format);
        emittedWatermark = TopicClock.NO_WATERMARK;
        MetricGroup muster = getMetricGroup().addGroup("muster");
        linesRead = muster.counter("linesRead");
        muster.gauge("gaps", clock::gaps);
        long opened = now();
        muster.gauge("lagMillis", () -> now() - (clock.watermark() < 0 ? opened : clock.watermark()));
        poller = new EndOffsetPoller(brokers, topic);
        lookupThread = Executors.newSingleThreadExecutor(new ExecutorThreadFactory("end-offsets-" + topic));
        // Before the first message moves the restored positions, so that it notices messages that expired meanwhile.
        startLookup(opened);
        tickAt(opened);
    }

    @Override
    public void processElement(StreamRecord<KafkaMessage> element) {
        KafkaMessage message = element.getValue();
        long now = now();
        if (message.topicId() != null) {
            if (clock.follow(message.topicId())) {
                LOGGER.warn("The topic {} was created anew, and is read from its start", topic);
                // A lookup under way was given the old topic's positions.
                endOffsets = null;
            }
            return;
        }
        if (message.value() == null) {
            clock.read(message.partition(), message.offset(), null, now);
            return;
        }
        linesRead.inc();
        Instant written = Instant.ofEpochMilli(message.timestamp() < 0 ? now : message.timestamp());
        Decoded line = decoder.decode(message.value(), written);
        Instant own = timeOf(line, written);
        boolean future = own != null && own.toEpochMilli() > now + TopicClock.MAX_SKEW_MILLIS;
        if (future) {
            long substitute = clock.substitute(message.partition(), Math.min(written.toEpochMilli(), now));
            Instant limit = Instant.ofEpochMilli(now + TopicClock.MAX_SKEW_MILLIS);
            line = decoder.decode(message.value(), written, new FutureTime(limit, Instant.ofEpochMilli(substitute)));
            own = Instant.ofEpochMilli(substitute);
        }
        long time = clock.read(message.partition(), message.offset(), own == null ? null : own.toEpochMilli(), now);

        if (line.isHeartbeat()) {
            liveness.heartbeat(future ? time : requireNonNull(own).toEpochMilli(), time, now);
        }
        liveness.message(time);
        scheduleWatermark(now);
        for (Update update : line.updates()) {
            emit(update, time);
        }
        if (line.cause() != null) {
            Reject reject = new Reject(name() + "/" + message.partition(), message.offset(), line.cause());
            emit(Update.of(reject), time > 0 ? time : now);
        }
    }

    /** As in a replay, a line that says nothing or is rejected whole has no time, and so does not move the clock. */
    private static @Nullable Instant timeOf(Decoded line, Instant written) {
        return line.newest() != null || line.updates().isEmpty() ? line.newest() : written;
    }

    /** Ignores the only watermark that comes this way, that of {@code stop --drain}, which would end every wait. */
    @Override
    public void processWatermark(Watermark mark) {}

    private void tick() throws InterruptedException {
        long now = now();
        long gaps = clock.gaps();
        if (endOffsets != null && endOffsets.isDone()) {
            applyEndOffsets(endOffsets);
            endOffsets = null;
        }
        if (endOffsets == null && now >= nextLookupAt) {
            startLookup(now);
        }
        if (reported == null || clock.gaps() > gaps) {
            // Time may be about to jump, and the status before a jump decides whether the SLA figures count it.
            nextStatusAt = now;
            reportStatus(now);
        }
        advance();
        reportStatus(now);
        tickAt(now + TICK_MILLIS);
    }

    private void advance() {
        clock.advance();
        liveness.confirm(clock.confirmed());
        if (clock.watermark() > emittedWatermark) {
            emittedWatermark = clock.watermark();
            output.emitWatermark(new Watermark(emittedWatermark));
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer throws.
    private void scheduleWatermark(long now) {
        if (!watermarkScheduled) {
            watermarkScheduled = true;
            getProcessingTimeService().registerTimer(now + WATERMARK_DELAY_MILLIS, due -> {
                watermarkScheduled = false;
                advance();
            });
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer throws.
    private void tickAt(long time) {
        getProcessingTimeService().registerTimer(time, due -> tick());
    }

    private void startLookup(long now) {
        Map<Integer, Long> positions = clock.positions();
        endOffsets = lookupThread.submit(() -> poller.endOffsets(positions));
        nextLookupAt = now + LOOKUP_INTERVAL_MILLIS;
    }

    private void applyEndOffsets(Future<EndOffsets> finished) throws InterruptedException {
        try {
            EndOffsets result = finished.get();
            long gaps = clock.gaps();
            clock.apply(result);
            liveness.contact(result.time());
            if (clock.gaps() > gaps) {
                LOGGER.warn("Kafka has deleted messages of {} that were not read yet", topic);
            }
            problem = null;
        } catch (ExecutionException e) {
            String found = ExceptionUtils.findThrowable(e, UnknownTopicOrPartitionException.class)
                            .isPresent()
                    ? "the topic does not exist"
                    : Brokers.explain(e);
            if (!found.equals(problem)) {
                LOGGER.warn("Cannot read the topic {} at {}: {}", topic, brokers.servers(), found);
            }
            problem = found;
            // A wrong password is refused at once, and should not be tried five times a second.
            nextLookupAt = now() + STATUS_INTERVAL_MILLIS;
        }
    }

    private void reportStatus(long now) {
        SourceState state = state(now);
        if (state != reported || now >= nextStatusAt) {
            reported = state;
            nextStatusAt = now + STATUS_INTERVAL_MILLIS;
            SourceStatus sourceStatus = new SourceStatus(
                    name(), state, liveness.lastHeard(), liveness.completeTo(), clock.gaps(), problem, true);
            emit(Update.of(sourceStatus), clock.watermark() + 1);
        }
    }

    private SourceState state(long now) {
        if (problem != null) {
            return SourceState.STALE;
        }
        return now - clock.confirmed() <= LIVE_LAG_MILLIS ? SourceState.LIVE : SourceState.CATCHING_UP;
    }

    /** The source's name. It holds no host, so that it stays the same when the brokers move. */
    private String name() {
        return "kafka:" + topic;
    }

    private void emit(Update update, long time) {
        output.collect(new StreamRecord<>(update, time));
    }

    private long now() {
        return getProcessingTimeService().getCurrentProcessingTime();
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        super.snapshotState(context);
        stored.update(List.of(new KafkaProgress(
                clock.snapshot(),
                clock.watermark(),
                clock.gaps(),
                liveness.lastHeard(),
                liveness.newestHeartbeat(),
                liveness.completeTo(),
                clock.topicId())));
    }

    @Override
    public void close() throws Exception {
        // Flink also closes an operator that failed to open.
        try (EndOffsetPoller ignored = poller) {
            if (lookupThread != null) {
                lookupThread.shutdownNow();
                lookupThread.awaitTermination(10, TimeUnit.SECONDS);
            }
        } finally {
            super.close();
        }
    }
}
