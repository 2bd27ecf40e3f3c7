package dev.muster.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.config.Settings;
import dev.muster.input.Decoded;
import dev.muster.input.update.SourceStatus;
import dev.muster.input.update.Update;
import dev.muster.log.SerializedRecord;
import dev.muster.log.row.SourceState;
import dev.muster.rules.Policy;
import dev.muster.runtime.OperatorContext;
import dev.muster.runtime.StageConfig;
import dev.muster.scheduler.LineDecoder;
import dev.muster.scheduler.Schedulers;
import dev.muster.serial.CompactType;
import dev.muster.state.sla.SlaEvent;
import dev.muster.state.violation.Violation;
import dev.muster.testing.Output;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.io.disk.iomanager.IOManager;
import org.apache.flink.runtime.io.disk.iomanager.IOManagerAsync;
import org.apache.flink.runtime.operators.testutils.MockEnvironment;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.apache.flink.util.OutputTag;

/**
 * The graph that {@link Pipeline} builds, with each operator in one of Flink's test harnesses. Unlike a mini-cluster it
 * can stop after any line, move the watermark at will, count state and timers, and restore.
 */
public final class Rig implements AutoCloseable {
    private static final LineDecoder DECODER = new LineDecoder(Schedulers.AUTO);

    /** Left to itself, each harness would start and stop the threads and the folder of one. No stage uses it. */
    private static final IOManager IO = new IOManagerAsync();

    private final List<SerializedRecord> written = new ArrayList<>();
    private final List<String> repeats = new ArrayList<>();

    /** The written records as JSON, and the rows that they leave. {@link #read} catches up when a test asks. */
    private final List<JsonNode> parsed = new ArrayList<>();

    private final Map<String, JsonNode> current = new TreeMap<>();
    private final Map<String, OneInputStreamOperatorTestHarness<Object, Object>> byUid = new HashMap<>();
    private final boolean rocksDb;
    private StageConfig config;
    private long clock;
    private long wallClock;

    /** The watermarks, by node. */
    private final Map<Integer, Long> received = new HashMap<>();

    private final Map<Integer, Long> emitted = new HashMap<>();

    /** By node, the later stage first: the worst order for a row that passes from by-job to by-system-job. */
    private final Map<Integer, List<StreamEdge>> inputs = new HashMap<>();

    /** By the id of their node, which puts each after those that feed it: the router is first, and handover last. */
    private final NavigableMap<Integer, OneInputStreamOperatorTestHarness<Object, Object>> harnesses = new TreeMap<>();

    public Rig(String settingsYaml) throws Exception {
        this(new StageConfig("default", policy(settingsYaml), 0, 1, "test"));
    }

    public Rig(StageConfig config) throws Exception {
        this(config, false);
    }

    Rig(StageConfig config, boolean rocksDb) throws Exception {
        this.rocksDb = rocksDb;
        this.config = config;
        start(List.of());
    }

    /** There the stages keep their keys cached. */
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
    public static Output replay(List<String> lines, String settingsYaml) throws Exception {
        try (Rig rig = new Rig(settingsYaml)) {
            for (String line : lines) {
                rig.feed(line);
            }
            rig.end();
            return rig.output();
        }
    }

    /** The same with the source's last report. */
    public static Output replayWhole(List<String> lines, String settingsYaml) throws Exception {
        return replayWhole(lines, settingsYaml, line -> false);
    }

    /** The same with a restore after each line whose number is picked. */
    public static Output replayWhole(List<String> lines, String settingsYaml, IntPredicate restoreAfter)
            throws Exception {
        try (Rig rig = new Rig(settingsYaml)) {
            for (int i = 0; i < lines.size(); i++) {
                rig.feed(lines.get(i));
                if (restoreAfter.test(i)) {
                    rig.restore(UnaryOperator.identity());
                }
            }
            rig.feed(Update.of(SourceStatus.of("replay", SourceState.ENDED)
                    .lastHeard(rig.clock)
                    .keepsTimes(true)
                    .build()));
            rig.end();
            return rig.output();
        }
    }

    /** Applies what a live source has emitted, all at one time, and lets it stay so until another. */
    public static Output follow(List<Update> updates, Instant from, Instant to) throws Exception {
        try (Rig rig = new Rig(new StageConfig("default", Policy.DEFAULTS, 1, 1, "test"))) {
            rig.clock = from.toEpochMilli();
            SourceStatus report = null;
            for (Update update : updates) {
                rig.feed(update);
                report = update.sourceStatus() == null ? report : update.sourceStatus();
            }
            for (long left = Duration.between(from, to).toMillis(); left > 0; left -= 60_000) {
                if (report != null) {
                    rig.feed(Update.of(report.edit().lastHeard(rig.clock).build()));
                }
                rig.pass(Duration.ofMillis(Math.min(left, 60_000)));
            }
            return rig.output();
        }
    }

    private void start(List<OperatorSubtaskState> states) throws Exception {
        StreamExecutionEnvironment env = new StreamExecutionEnvironment() {
            /** Skips the trial serialization of each function and output tag, which the mini-cluster's tests cover. */
            @Override
            public <F> F clean(F function) {
                return function;
            }
        };
        env.setParallelism(1);
        Pipeline.over(List.of(env.fromData(List.of(), CompactType.of(Update.class))), config, 1);
        StreamGraph graph = env.getStreamGraph();
        harnesses.clear();
        inputs.clear();
        received.clear();
        emitted.clear();
        Iterator<OperatorSubtaskState> state = states.iterator();
        List<StreamNode> nodes = graph.getStreamNodes().stream()
                .filter(node -> !node.getInEdges().isEmpty())
                .sorted(Comparator.comparing(StreamNode::getId))
                .toList();
        for (StreamNode node : nodes) {
            OneInputStreamOperatorTestHarness<Object, Object> harness = harness(node);
            harness.setProcessingTime(wallClock);
            if (state.hasNext()) {
                harness.initializeState(state.next());
            }
            harness.open();
            harnesses.put(node.getId(), harness);
            byUid.put(node.getTransformationUID(), harness);
            inputs.put(
                    node.getId(),
                    node.getInEdges().stream()
                            .sorted(Comparator.comparing(StreamEdge::getSourceId)
                                    .reversed())
                            .toList());
        }
    }

    @SuppressWarnings("unchecked") // The graph has checked the types of its edges.
    private OneInputStreamOperatorTestHarness<Object, Object> harness(StreamNode node) throws Exception {
        var operator = (OneInputStreamOperator<Object, Object>) node.getOperator();
        MockEnvironment task = MockEnvironment.builder()
                .setIOManager(IO)
                .setManagedMemorySize(3 << 20)
                .build();
        OneInputStreamOperatorTestHarness<Object, Object> harness = node.getStatePartitioners().length == 0
                ? new OneInputStreamOperatorTestHarness<>(operator, task)
                : new KeyedOneInputStreamOperatorTestHarness<>(
                        operator, (KeySelector<Object, String>) node.getStatePartitioners()[0], Types.STRING, task);
        ((SerializerConfigImpl) harness.getExecutionConfig().getSerializerConfig()).setGenericTypes(false);
        if (rocksDb) {
            harness.setStateBackend(new EmbeddedRocksDBStateBackend());
        }
        harness.setup((TypeSerializer<Object>) node.getTypeSerializerOut());
        return harness;
    }

    private List<OneInputStreamOperatorTestHarness<?, ?>> all() {
        return List.copyOf(harnesses.values());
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

    public void feed(Update update) throws Exception {
        harnesses.firstEntry().getValue().processElement(update, clock);
        flow(null);
    }

    /** Stands in for the poller of silences. */
    void tellSla(List<SlaEvent> events) throws Exception {
        for (SlaEvent event : events) {
            byUid.get("sla").processElement(event, event.clock());
        }
    }

    public void feed(String line) throws Exception {
        feedAhead(line);
        flow(clock - 1);
    }

    /** Stops time at the newest timestamp, and then sends Flink's final watermark. */
    public void end() throws Exception {
        flow(clock);
        flow(Long.MAX_VALUE);
    }

    public void pass(Duration time) throws Exception {
        clock += time.toMillis();
        flow(clock - 1);
    }

    public void passOnTheWall(Duration time) throws Exception {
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
    public void restore(UnaryOperator<StageConfig> change) throws Exception {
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
        for (int id : harnesses.keySet()) {
            long lowest = Long.MAX_VALUE;
            for (StreamEdge edge : inputs.get(id)) {
                if (id != harnesses.firstKey()) {
                    pipe(harnesses.get(edge.getSourceId()), edge.getOutputTag(), harnesses.get(id));
                }
                lowest = Math.min(lowest, emitted.getOrDefault(edge.getSourceId(), Long.MIN_VALUE));
            }
            // A repeated watermark ends the mini-batch, so that a test sees each line's rows even if no time has
            // passed.
            boolean repeated = watermark != null && (id == harnesses.firstKey() || lowest > Long.MIN_VALUE);
            if (repeated || (id != harnesses.firstKey() && lowest > received.getOrDefault(id, Long.MIN_VALUE))) {
                received.put(id, id == harnesses.firstKey() ? watermark : lowest);
                harnesses.get(id).processWatermark(new Watermark(received.get(id)));
            }
            harnesses.get(id).getOutput().removeIf(element -> {
                if (element instanceof Watermark mark) {
                    emitted.put(id, mark.getTimestamp());
                }
                return element instanceof Watermark;
            });
        }
        var handover = harnesses.lastEntry().getValue();
        for (Object value : handover.extractOutputValues()) {
            SerializedRecord record = (SerializedRecord) value;
            if (record.repeat()) {
                if (!record.keyOnly()) {
                    repeats.add(record.text());
                }
                continue;
            }
            written.add(record);
        }
        handover.getOutput().clear();
    }

    private static void pipe(
            OneInputStreamOperatorTestHarness<?, ?> from,
            OutputTag<?> sideOutput,
            OneInputStreamOperatorTestHarness<Object, ?> to)
            throws Exception {
        Queue<?> elements = sideOutput == null ? from.getOutput() : from.getSideOutput(sideOutput);
        while (elements != null && !elements.isEmpty()) {
            if (elements.remove() instanceof StreamRecord<?> record) {
                to.processElement(record.getValue(), record.getTimestamp());
            }
        }
    }

    /** Whether a stage is holding the watermark back. */
    boolean isBehind() {
        return !Objects.equals(emitted.get(harnesses.lastKey()), received.get(harnesses.firstKey()));
    }

    public Output output() {
        read();
        return new Output(List.copyOf(parsed));
    }

    private void read() {
        for (SerializedRecord record : written.subList(parsed.size(), written.size())) {
            ObjectNode json = (ObjectNode) Output.json(record.text());
            parsed.add(json);
            JsonNode row = record.deleted()
                    ? null
                    : json.objectNode().<ObjectNode>setAll(json).remove(List.of("seq", "epoch", "time"));
            current.compute(record.streamName() + " " + record.key(), (key, last) -> row);
        }
    }

    /** What each stage has told the alerts since the last restore. */
    public List<Violation> violations() {
        return all().stream()
                .map(stage -> stage.getSideOutput(OperatorContext.VIOLATIONS))
                .filter(Objects::nonNull)
                .flatMap(Queue::stream)
                .map(StreamRecord::getValue)
                .toList();
    }

    /** What only an output that has lost its rows would take. */
    Output repeats() {
        return Output.parse(repeats);
    }

    /** The current rows of a stream by the order of their records, as a reader of Kafka has them. */
    public List<JsonNode> rows(String stream) {
        read();
        return current.entrySet().stream()
                .filter(row -> row.getKey().startsWith(stream + " "))
                .map(Map.Entry::getValue)
                .toList();
    }

    /** Those of some states of {@code by-job} that have an entry. */
    List<String> filledByJob(Set<String> states) throws Exception {
        checkpoint();
        KeyedStateBackend<?> backend = byUid.get("by-job").getOperator().getKeyedStateBackend();
        return states.stream()
                .filter(state -> {
                    try (Stream<?> keys = backend.getKeys(state, VoidNamespace.INSTANCE)) {
                        return keys.findAny().isPresent();
                    }
                })
                .toList();
    }

    /** How many state entries and timers each keyed operator has. */
    List<Integer> leftovers() throws Exception {
        checkpoint();
        return all().stream()
                .filter(KeyedOneInputStreamOperatorTestHarness.class::isInstance)
                .map(stage -> (KeyedOneInputStreamOperatorTestHarness<?, ?, ?>) stage)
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
