package dev.muster.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.config.Settings;
import dev.muster.input.Decoded;
import dev.muster.input.update.Update;
import dev.muster.output.SerializedRecord;
import dev.muster.rules.Policy;
import dev.muster.rules.coverage.CoverageLogic;
import dev.muster.rules.node.NodeLogic;
import dev.muster.rules.parent.ParentLogic;
import dev.muster.runtime.JobStage;
import dev.muster.runtime.OperatorContext;
import dev.muster.runtime.OrderedStage;
import dev.muster.runtime.StageConfig;
import dev.muster.scheduler.LineDecoder;
import dev.muster.scheduler.Schedulers;
import dev.muster.state.CoverageEvent;
import dev.muster.state.NodeEvent;
import dev.muster.state.ParentEvent;
import dev.muster.testing.Output;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.ProcessOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;

/**
 * The job's real operators in Flink's test harnesses, joined by hand. Unlike a mini-cluster it can stop after any
 * line, move the watermark at will, count state and timers, and restore.
 */
final class Rig implements AutoCloseable {
    private static final LineDecoder DECODER = new LineDecoder(Schedulers.AUTO);

    private final List<String> written = new ArrayList<>();
    private final Map<String, JsonNode> current = new TreeMap<>();
    private final boolean rocksDb;
    private StageConfig config;
    private long clock;
    private long wallClock;

    private OneInputStreamOperatorTestHarness<Update, Update> intake;
    private KeyedOneInputStreamOperatorTestHarness<String, Update, SerializedRecord> byJob;
    private KeyedOneInputStreamOperatorTestHarness<String, NodeEvent, SerializedRecord> byNode;
    private KeyedOneInputStreamOperatorTestHarness<String, CoverageEvent, SerializedRecord> coverage;
    private KeyedOneInputStreamOperatorTestHarness<String, ParentEvent, SerializedRecord> byParent;
    private OneInputStreamOperatorTestHarness<SerializedRecord, SerializedRecord> handover;

    Rig(String settingsYaml) throws Exception {
        this(new StageConfig("default", policy(settingsYaml), 0, 1, "test"));
    }

    Rig(StageConfig config) throws Exception {
        this(config, false);
    }

    private Rig(StageConfig config, boolean rocksDb) throws Exception {
        this.rocksDb = rocksDb;
        this.config = config;
        start(List.of());
    }

    /** There the stages keep their keys open. */
    static Rig onRocksDb(String settingsYaml) throws Exception {
        return new Rig(new StageConfig("default", policy(settingsYaml), 0, 1, "test"), true);
    }

    static Policy policy(String settingsYaml) throws IOException {
        Path file = Files.writeString(Files.createTempFile("muster", ".yaml"), settingsYaml);
        try {
            return Settings.read(file, Map.of()).policy();
        } finally {
            Files.delete(file);
        }
    }

    /** Replays lines to their end. */
    static Output replay(List<String> lines, String settingsYaml) throws Exception {
        try (Rig rig = new Rig(settingsYaml)) {
            for (String line : lines) {
                rig.feed(line);
            }
            rig.end();
            return rig.output();
        }
    }

    private void start(List<OperatorSubtaskState> states) throws Exception {
        intake = new OneInputStreamOperatorTestHarness<>(new ProcessOperator<>(new Intake(config)));
        byJob = keyed(new JobStage(config), update -> update.jobId().key());
        byNode = keyed(new OrderedStage<>(config, NodeEvent.class, NodeLogic::new), NodeEvent::nodeId);
        coverage = keyed(new OrderedStage<>(config, CoverageEvent.class, CoverageLogic::new), event -> "cluster");
        byParent = keyed(
                new OrderedStage<>(config, ParentEvent.class, ParentLogic::new),
                event -> event.parent().key());
        handover = new OneInputStreamOperatorTestHarness<>(new StaleRecordFilter());
        for (int i = 0; i < all().size(); i++) {
            OneInputStreamOperatorTestHarness<?, ?> harness = all().get(i);
            ((SerializerConfigImpl) harness.getExecutionConfig().getSerializerConfig()).setGenericTypes(false);
            if (rocksDb) {
                harness.setStateBackend(new EmbeddedRocksDBStateBackend());
            }
            if (!states.isEmpty()) {
                harness.initializeState(states.get(i));
            }
            harness.open();
            harness.setProcessingTime(wallClock);
        }
    }

    private static <I, O> KeyedOneInputStreamOperatorTestHarness<String, I, O> keyed(
            OneInputStreamOperator<I, O> stage, KeySelector<I, String> key) throws Exception {
        return new KeyedOneInputStreamOperatorTestHarness<>(stage, key, Types.STRING);
    }

    private List<OneInputStreamOperatorTestHarness<?, ?>> all() {
        return List.of(intake, byJob, byNode, coverage, byParent, handover);
    }

    /** Applies a line without moving the watermark, as happens when a replay runs fast. */
    void feedAhead(String line) throws Exception {
        Decoded decoded = DECODER.decode(line.getBytes(StandardCharsets.UTF_8), null);
        assertThat(decoded.cause()).as(line).isNull();
        clock = Math.max(clock, decoded.newest() == null ? 0 : decoded.newest().toEpochMilli());
        for (Update update : decoded.updates()) {
            feed(update);
        }
    }

    void feed(Update update) throws Exception {
        intake.processElement(update, clock);
        flow(null);
    }

    void feed(String line) throws Exception {
        feedAhead(line);
        flow(clock - 1);
    }

    /** Stops time at the newest timestamp, and then sends Flink's final watermark. */
    void end() throws Exception {
        flow(clock);
        flow(Long.MAX_VALUE);
    }

    void pass(Duration time) throws Exception {
        clock += time.toMillis();
        flow(clock - 1);
    }

    void passOnTheWall(Duration time) throws Exception {
        wallClock += time.toMillis();
        for (OneInputStreamOperatorTestHarness<?, ?> harness : all()) {
            harness.setProcessingTime(wallClock);
        }
        flow(null);
    }

    /** Passes a barrier down the stages, which makes each hand its cache to Flink. */
    void checkpoint() throws Exception {
        for (OneInputStreamOperatorTestHarness<?, ?> harness : all()) {
            harness.prepareSnapshotPreBarrier(1);
            flow(null);
        }
    }

    /** Takes a snapshot of every operator and starts new ones from it. */
    void restore(UnaryOperator<StageConfig> change) throws Exception {
        checkpoint();
        List<OperatorSubtaskState> states = new ArrayList<>();
        for (OneInputStreamOperatorTestHarness<?, ?> harness : all()) {
            states.add(harness.snapshot(1, 1));
        }
        close();
        config = change.apply(config);
        start(states);
    }

    /** Carries everything downstream, each stage's watermark behind its records. */
    private void flow(Long watermark) throws Exception {
        advance(intake, watermark);
        pipe(intake.getOutput(), Update.class, byJob);
        advance(byJob, watermark);
        pipe(byJob.getSideOutput(OperatorContext.TO_NODES), NodeEvent.class, byNode);
        pipe(intake.getSideOutput(OperatorContext.TO_NODES), NodeEvent.class, byNode);
        advance(byNode, watermark);
        pipe(byJob.getSideOutput(OperatorContext.TO_COVERAGE), CoverageEvent.class, coverage);
        pipe(byNode.getSideOutput(OperatorContext.TO_COVERAGE), CoverageEvent.class, coverage);
        advance(coverage, watermark);
        pipe(byJob.getSideOutput(OperatorContext.TO_PARENTS), ParentEvent.class, byParent);
        advance(byParent, watermark);
        // Coverage first: the worst order for a row that passes from one writer to the other.
        for (OneInputStreamOperatorTestHarness<?, SerializedRecord> stage :
                List.of(coverage, byJob, byNode, byParent)) {
            pipe(stage.getOutput(), SerializedRecord.class, handover);
        }
        advance(handover, watermark);
        for (SerializedRecord record : handover.extractOutputValues()) {
            written.add(record.text());
            JsonNode row = record.deleted()
                    ? null
                    : ((ObjectNode) Output.json(record.text())).remove(List.of("seq", "epoch", "time"));
            current.compute(record.streamName() + " " + record.key(), (key, last) -> row);
        }
        handover.getOutput().clear();
    }

    private static void advance(OneInputStreamOperatorTestHarness<?, ?> harness, Long watermark) throws Exception {
        if (watermark != null) {
            harness.processWatermark(new Watermark(watermark));
        }
    }

    private static <T> void pipe(Collection<?> from, Class<T> type, OneInputStreamOperatorTestHarness<T, ?> to)
            throws Exception {
        if (from == null) {
            return;
        }
        for (Object element : from) {
            if (element instanceof StreamRecord<?> record) {
                to.processElement(type.cast(record.getValue()), record.getTimestamp());
            }
        }
        from.clear();
    }

    Output output() {
        return Output.parse(written);
    }

    /** The current rows of a stream by the order of their records, as a reader of Kafka has them. */
    List<JsonNode> rows(String stream) {
        return current.entrySet().stream()
                .filter(row -> row.getKey().startsWith(stream + " "))
                .map(Map.Entry::getValue)
                .toList();
    }

    /** How many state entries and timers each keyed operator has. */
    List<Integer> leftovers() throws Exception {
        checkpoint();
        return Stream.of(byJob, byNode, coverage, byParent)
                .map(stage ->
                        stage.numKeyedStateEntries() + stage.numEventTimeTimers() + stage.numProcessingTimeTimers())
                .toList();
    }

    @Override
    public void close() throws Exception {
        for (OneInputStreamOperatorTestHarness<?, ?> harness : all()) {
            harness.close();
        }
    }
}
