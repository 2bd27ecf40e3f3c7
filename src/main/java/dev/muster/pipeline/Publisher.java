package dev.muster.pipeline;

import static java.util.Objects.requireNonNullElse;

import dev.muster.format.RecordCodec;
import dev.muster.model.Header;
import dev.muster.model.Published;
import dev.muster.model.Topic;
import dev.muster.rules.Moment;
import dev.muster.state.Labels;
import dev.muster.state.PublishedRow;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Turns stated rows into output records, keyed by row: drops those that change nothing, numbers the rest, and removes
 * rows that expire.
 *
 * <p>A current row has state for as long as it exists. A removed row or a row of the history has it only until the
 * watermark passes its {@code seq}, since from then on the clock alone gives a higher one.
 */
final class Publisher extends KeyedProcessFunction<String, RowChange, Published> implements CheckpointedFunction {
    private static final long serialVersionUID = 1L;

    private final Wiring wiring;

    private transient ValueState<PublishedRow> stored;
    private transient ListState<Long> storedEpoch;
    private transient MessageDigest sha256;
    private transient byte[] salt;
    private transient long epoch;
    private transient boolean sourcesWritten;

    Publisher(Wiring wiring) {
        this.wiring = wiring;
    }

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
        storedEpoch = context.getOperatorStateStore().getUnionListState(new ListStateDescriptor<>("epoch", Types.LONG));
        Iterator<Long> restored = storedEpoch.get().iterator();
        epoch = restored.hasNext() ? restored.next() : wiring.epoch();
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) throws Exception {
        storedEpoch.update(List.of(epoch));
    }

    @Override
    public void open(OpenContext context) throws NoSuchAlgorithmException {
        stored = getRuntimeContext().getState(new ValueStateDescriptor<>("row", PublishedRow.class));
        sha256 = MessageDigest.getInstance("SHA-256");
        // With another salt no stored digest matches, so every row is written once more.
        salt = requireNonNullElse(wiring.destination(), UUID.randomUUID().toString())
                .getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public void processElement(RowChange change, Context context, Collector<Published> out) throws IOException {
        PublishedRow last = stored.value();
        if (last != null && change.generation() < last.generation()) {
            return;
        }
        long digest = digest(change.body());
        boolean news = change.deleted() ? last != null && !last.deleted() : last == null || last.digest() != digest;
        if (change.topic() == Topic.SOURCES && !sourcesWritten) {
            // A sink holds this row back, and may have lost the last one with the failure.
            sourcesWritten = true;
            news = true;
        }
        if (!news && change.generation() == (last == null ? 0 : last.generation())) {
            return;
        }
        long seq = last == null ? 0 : last.seq();
        if (news) {
            seq = nextSeq(seq, change.clock());
            out.collect(record(
                    change.topic(), change.key(), seq, change.clock(), change.body(), change.deleted(), change.asOf()));
        }
        boolean passing = change.deleted() || change.topic().history();
        long forgetAt =
                passing ? Math.max(seq / 1000, change.clock()) : requireNonNullElse(change.expires(), Moment.NEVER);
        if (last != null && last.forgetAt() != Moment.NEVER) {
            context.timerService().deleteEventTimeTimer(last.forgetAt());
        }
        if (forgetAt != Moment.NEVER) {
            context.timerService().registerEventTimeTimer(forgetAt);
        }
        stored.update(new PublishedRow(seq, digest, change.generation(), change.deleted(), forgetAt, change.removal()));
    }

    @Override
    public void onTimer(long time, OnTimerContext context, Collector<Published> out) throws IOException {
        PublishedRow last = stored.value();
        if (last == null || context.timerService().currentWatermark() == Long.MAX_VALUE) {
            return;
        }
        if (last.removal() != null) {
            String[] id = context.getCurrentKey().split("/", 2);
            out.collect(record(
                    Labels.parse(Topic.class, id[0]).orElseThrow(),
                    id[1],
                    nextSeq(last.seq(), time),
                    time,
                    last.removal(),
                    true,
                    null));
        }
        stored.clear();
    }

    private static long nextSeq(long last, long clock) {
        return Math.max(last + 1, clock * 1000);
    }

    private Published record(
            Topic topic, String key, long seq, long clock, String body, boolean deleted, @Nullable Long asOf) {
        Header header = new Header(topic, key, seq, epoch, Instant.ofEpochMilli(clock), wiring.cluster());
        return new Published(topic, key, deleted, RecordCodec.write(header, body), asOf);
    }

    private long digest(String body) {
        sha256.update(salt);
        return ByteBuffer.wrap(sha256.digest(body.getBytes(StandardCharsets.UTF_8)))
                .getLong();
    }
}
