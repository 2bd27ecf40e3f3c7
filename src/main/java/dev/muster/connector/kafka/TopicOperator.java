package dev.muster.connector.kafka;

import dev.muster.connector.kafka.ReaderReport.Heartbeat;
import dev.muster.input.Decoded;
import dev.muster.input.FutureTime;
import dev.muster.input.update.ReaderWatermark;
import dev.muster.input.update.Update;
import dev.muster.kafka.Brokers;
import dev.muster.log.row.Reject;
import dev.muster.scheduler.LineDecoder;
import dev.muster.serial.CompactType;
import dev.muster.serial.StateFallback;
import dev.muster.state.source.KafkaProgress;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.OutputTag;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns the messages of one subtask's partitions into updates with clock times, emits their watermarks, and reports to
 * {@link TopicStatus}. Its {@link Alignment} pauses the partitions that are too far ahead.
 *
 * <p>It is an operator because a function cannot emit watermarks. The topic's end offsets are looked up on another
 * thread, and applied on the task's thread, between messages.
 */
final class TopicOperator extends AbstractStreamOperator<Update>
        implements OneInputStreamOperator<KafkaMessage, Update> {
    private static final long serialVersionUID = 1L;

    /** Not the inherited one, which is named after Flink's class and so is off in local runs. */
    private static final Logger LOGGER = LoggerFactory.getLogger(TopicOperator.class);

    static final OutputTag<ReaderReport> REPORTS = new OutputTag<>("reports", CompactType.of(ReaderReport.class));

    /** From a message to its watermark. Less makes smaller batches in every stage, and more delays alerts. */
    private static final long WATERMARK_DELAY_MILLIS = 20;

    /** A wrong password is refused at once, and should not be tried five times a second. */
    private static final long RETRY_INTERVAL_MILLIS = 1_000;

    /** Reports follow each lookup, and go on at this pace while one hangs. */
    private static final long REPORT_INTERVAL_MILLIS = 500;

    private final transient Alignment alignment;
    private final Brokers brokers;
    private final String topic;
    private final int topics;
    private final String format;
    private final StateFallback<KafkaProgress> fallback;

    private transient ListState<KafkaProgress> stored;
    private transient PartitionAssignment assignment;
    private transient TopicClock clock;
    private transient LineDecoder decoder;
    private transient Counter linesRead;
    private transient EndOffsetPoller poller;
    private transient ExecutorService lookupThread;

    /** Rises when the topic is created anew. A lookup that is under way then has the old topic's positions. */
    private transient int generation;

    private transient ReaderReportBuilder report;
    private transient long reportedAt;
    private transient long emittedWatermark;
    private transient boolean watermarkScheduled;
    private transient @Nullable ReaderWatermark announced;

    TopicOperator(
            StreamOperatorParameters<Update> parameters,
            Alignment alignment,
            Brokers brokers,
            String topic,
            int topics,
            String format,
            StateFallback<KafkaProgress> fallback) {
        super(parameters);
        this.alignment = alignment;
        this.topics = topics;
        this.brokers = brokers;
        this.topic = topic;
        this.format = format;
        this.fallback = fallback;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        OperatorStateStore store = context.getOperatorStateStore();

        assignment = PartitionAssignment.of(getRuntimeContext().getTaskInfo());
        report = ReaderReportBuilder.builder().subtask(assignment.subtask()).subtasks(assignment.subtasks());
        stored = store.getUnionListState(new ListStateDescriptor<>("shares", CompactType.of(KafkaProgress.class)));
        List<KafkaProgress> all = new ArrayList<>();
        stored.get().forEach(all::add);

        clock = new TopicClock(assignment);
        clock.restore(all.isEmpty() ? fallback.find(store, getRuntimeContext()) : all);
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
        poller = new EndOffsetPoller(brokers, topic, assignment);
        lookupThread = Executors.newSingleThreadExecutor(new ExecutorThreadFactory("end-offsets-" + topic));
        // Before the first message moves the restored positions, so that it notices messages that expired meanwhile.
        startLookup();
        at(opened, this::keepReporting);
    }

    @Override
    public void processElement(StreamRecord<KafkaMessage> element) {
        KafkaMessage message = element.getValue();
        long now = now();
        if (message.topicId() != null) {
            if (clock.follow(message.topicId())) {
                LOGGER.warn("The topic {} was created anew, and is read from its start", topic);
                generation++;
                alignment.readerReplaced();
                report();
            }
            announce();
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
        clock.arrive(message.partition(), Math.min(written.toEpochMilli(), now));
        long time = clock.read(message.partition(), message.offset(), own == null ? null : own.toEpochMilli(), now);

        alignment.read(message.partition(), time, message.value().length);

        long stated = future || own == null ? time : Math.min(own.toEpochMilli(), now);
        noteSignsOfLife(line, stated, time, Math.max(Math.min(written.toEpochMilli(), now), time));
        scheduleWatermark(now);
        for (Update update : line.updates()) {
            emit(update, time);
        }
        if (line.cause() != null) {
            Reject reject =
                    new Reject(KafkaInput.name(topic) + "/" + message.partition(), message.offset(), line.cause());
            emit(Update.of(reject), time > 0 ? time : now);
        }
    }

    /** Requests and device samples come from other programs than the one that speaks for the scheduler. */
    private void noteSignsOfLife(Decoded line, long stated, long time, long arrival) {
        if (line.isHeartbeat()) {
            // A resend is declared once, perhaps by hand, so it promises no further heartbeats.
            Heartbeat heartbeat =
                    line.isResent() ? new Heartbeat(0, 0, now(), arrival) : new Heartbeat(stated, time, now(), 0);
            report.heartbeat(heartbeat.after(report.heartbeat()));
        }
        if (line.cause() == null || !line.updates().isEmpty()) {
            report.lastArrival(Math.max(report.lastArrival(), arrival));
        }
        for (Update update : line.updates()) {
            if (update.disruption() == null && update.devices() == null) {
                report.lastUpdate(Math.max(report.lastUpdate(), time))
                        .aliveAt(Math.max(report.aliveAt(), Math.min(stated, time)));
            }
        }
    }

    /** As in a replay, a line that says nothing or is rejected whole has no time, and so does not move the clock. */
    private static @Nullable Instant timeOf(Decoded line, Instant written) {
        return line.newest() != null || line.updates().isEmpty() ? line.newest() : written;
    }

    /** Ignores the only watermark that comes this way, that of {@code stop --drain}, which would end every wait. */
    @Override
    public void processWatermark(Watermark mark) {}

    private void advance() {
        clock.advance();
        announce();
        if (clock.watermark() > emittedWatermark) {
            emittedWatermark = clock.watermark();
            output.emitWatermark(new Watermark(emittedWatermark));
        }
    }

    /** Sends this reader's watermark along with its updates, for their merge. The first precedes all of them. */
    private ReaderWatermark announce() {
        ReaderWatermark current = new ReaderWatermark(
                topic,
                topics,
                assignment.subtask(),
                assignment.subtasks(),
                clock.watermark(),
                report.problem() != null);
        if (!current.equals(announced)) {
            announced = current;
            emit(Update.of(current), clock.watermark() + 1);
        }
        return current;
    }

    private void scheduleWatermark(long now) {
        if (!watermarkScheduled) {
            watermarkScheduled = true;
            at(now + WATERMARK_DELAY_MILLIS, () -> {
                watermarkScheduled = false;
                advance();
                // The message may be what TopicStatus holds the clock for.
                report();
            });
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer throws.
    private void at(long time, Runnable action) {
        getProcessingTimeService().registerTimer(time, due -> action.run());
    }

    /** Hands an action to the task's thread as a timer that is already due. Flink drops it after the operator ends. */
    private void onTaskThread(long began, Runnable action) {
        try {
            at(began, action);
        } catch (IllegalStateException e) {
            // Flink stops a task's timers before it closes the operator. Left uncaught, this would end the process.
            LOGGER.debug("The task ended during a lookup of {}", topic, e);
        }
    }

    private void startLookup() {
        Map<Integer, Long> positions = clock.positions();
        int asked = generation;
        long began = now();
        lookupThread.execute(() -> {
            try {
                EndOffsets found = poller.endOffsets(positions);
                onTaskThread(began, () -> {
                    if (asked == generation) {
                        apply(found);
                    }
                    at(TopicClock.step(began) + TopicClock.STEP_MILLIS, this::startLookup);
                });
            } catch (ExecutionException | RuntimeException e) {
                onTaskThread(began, () -> {
                    fail(e);
                    at(now() + RETRY_INTERVAL_MILLIS, this::startLookup);
                });
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
    }

    private void apply(EndOffsets found) {
        long gaps = clock.gaps();
        clock.apply(found);
        if (clock.gaps() > gaps) {
            LOGGER.warn("Kafka has deleted messages of {} that were not read yet", topic);
        }
        if (report.contact() == 0 || clock.gaps() != report.gaps()) {
            // Time may be about to jump, and the status before a jump decides whether the SLA figures count it.
            report();
        }
        report.contact(found.time())
                .problem(null)
                .backlog(found.backlog())
                .openTransaction(found.openTransaction().orElse(null));
        advance();
        report();
    }

    private void fail(Exception failure) {
        String problem = ExceptionUtils.findThrowable(failure, UnknownTopicOrPartitionException.class)
                        .isPresent()
                ? "the topic does not exist"
                : Brokers.explain(failure);
        if (!problem.equals(report.problem()) && report.subtask() == 0) {
            LOGGER.warn("Cannot read the topic {} at {}: {}", topic, brokers.servers(), problem);
        }
        report.problem(problem);
        report();
    }

    private void keepReporting() {
        if (now() - reportedAt >= REPORT_INTERVAL_MILLIS) {
            report();
        }
        at(reportedAt + REPORT_INTERVAL_MILLIS, this::keepReporting);
    }

    private void report() {
        reportedAt = now();
        report.confirmed(clock.confirmed()).gaps(clock.gaps()).lostUntil(clock.lostUntil());
        output.collect(REPORTS, new StreamRecord<>(report.build()));
        report.heartbeat(null);
        alignment.report(announce(), reportedAt);
    }

    /**
     * Reports the last messages ahead of the barrier, since a restored job would not read them again. Their watermark
     * goes too, so that the merge has less to store.
     */
    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) {
        if (watermarkScheduled) {
            advance();
            report();
        }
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
        stored.update(List.of(clock.progress()));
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
