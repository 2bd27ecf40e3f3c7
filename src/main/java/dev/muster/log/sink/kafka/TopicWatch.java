package dev.muster.log.sink.kafka;

import static java.util.Objects.requireNonNull;

import dev.muster.kafka.Brokers;
import dev.muster.log.Json;
import dev.muster.log.SerializedRecord;
import dev.muster.log.kafka.TopicLookup;
import dev.muster.log.kafka.TopicOrigins;
import dev.muster.log.row.StreamName;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Detects that an output topic or its messages were deleted, and restarts the job so that it writes the current rows
 * again.
 *
 * <p>Before each checkpoint it fetches the topics' {@link TopicOrigins}, and fails the job if one has changed. A restored
 * job emits every current row as a {@linkplain SerializedRecord#repeat repeat}; this drops the repeats, except those of a
 * topic whose origin differs from the checkpoint's. Until they are written, the {@code sources} message carries the old
 * origins, from which readers see that rows are missing.
 */
final class TopicWatch extends AbstractStreamOperator<SerializedRecord>
        implements OneInputStreamOperator<SerializedRecord, SerializedRecord> {
    private static final long serialVersionUID = 1L;
    private static final Duration TIMEOUT = Duration.ofMillis(Brokers.TIMEOUT_MILLIS);

    private final Brokers brokers;
    private final ProducerSettings producerSettings;

    private transient @Nullable TopicLookup lookup;
    private transient ListState<String> stored;
    /** The topics' origins at the restored checkpoint; none after a start without state. */
    private transient TopicOrigins restored;
    /** Their origins at the start of this run, or at its last checkpoint. */
    private transient TopicOrigins found;
    /** Set by the first watermark, by which a restored job has repeated every current row. */
    private transient boolean repeated;

    TopicWatch(Brokers brokers, ProducerSettings producerSettings) {
        this.brokers = brokers;
        this.producerSettings = producerSettings;
    }

    /** Flink initializes a chain from its last operator, so the sink has created the missing topics by now. */
    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        stored = context.getOperatorStateStore().getUnionListState(new ListStateDescriptor<>("origins", Types.STRING));
        Map<String, String> origins = new HashMap<>();
        for (String each : stored.get()) {
            // If subtasks disagree, one missed a deletion. The empty origin matches no topic, and forces a refill.
            Json.read(each, TopicOrigins.class)
                    .byTopic()
                    .forEach((topic, origin) -> origins.merge(topic, origin, (a, b) -> a.equals(b) ? a : ""));
        }
        restored = new TopicOrigins(origins);
        lookup = new TopicLookup(brokers.clientProperties(), TIMEOUT);
        found = fetch().orElse(TopicOrigins.NONE);
    }

    @Override
    public void processElement(StreamRecord<SerializedRecord> element) {
        SerializedRecord record = element.getValue();
        if (record.keyOnly()) {
            return;
        }
        if (record.streamName() == StreamName.SOURCES) {
            output.collect(new StreamRecord<>(record.withHeader(Json.write(complete()))));
        } else if (!record.repeat() || restored.emptied(producerSettings.topic(record.streamName()), found)) {
            output.collect(element);
        }
    }

    @Override
    public void processWatermark(Watermark mark) throws Exception {
        repeated = true;
        super.processWatermark(mark);
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) throws Exception {
        TopicOrigins now = fetch().orElse(found);
        for (String topic : found.byTopic().keySet()) {
            if (found.emptied(topic, now)) {
                throw new IOException("The topic " + topic + " was emptied or deleted");
            }
        }
        found = now;
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        super.snapshotState(context);
        stored.update(List.of(Json.write(complete())));
    }

    /** The origins at which the topics hold every current row. */
    private TopicOrigins complete() {
        return repeated || restored.byTopic().isEmpty() ? found : restored;
    }

    /** Empty if the brokers are unreachable. The producer waits for them, and the next checkpoint fetches again. */
    private Optional<TopicOrigins> fetch() throws InterruptedException {
        Set<String> topics = producerSettings.stateTopics().keySet();
        TopicLookup client = requireNonNull(lookup);
        try {
            return Optional.of(client.origins(client.describe(topics)));
        } catch (ExecutionException | TimeoutException e) {
            LOG.info("Cannot look at the topics {}.*: {}", producerSettings.prefix(), Brokers.explain(e));
            return Optional.empty();
        }
    }

    @Override
    public void close() throws Exception {
        if (lookup != null) {
            lookup.close();
        }
        super.close();
    }
}
