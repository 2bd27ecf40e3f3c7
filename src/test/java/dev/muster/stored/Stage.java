package dev.muster.stored;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.muster.config.Settings;
import dev.muster.input.update.Update;
import dev.muster.job.Pipeline;
import dev.muster.log.SerializedRecord;
import dev.muster.rules.Policy;
import dev.muster.runtime.OperatorContext;
import dev.muster.runtime.StageConfig;
import dev.muster.serial.CompactType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.operators.testutils.MockEnvironment;
import org.apache.flink.runtime.operators.testutils.MockEnvironmentBuilder;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.runtime.taskexecutor.GlobalAggregateManager;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/** One stage of the real graph in a test harness, with a JobManager that refuses to be asked. */
final class Stage implements AutoCloseable {
    private static final List<OutputTag<?>> SIDE_OUTPUTS = List.of(
            OperatorContext.VIOLATIONS,
            OperatorContext.TO_NODES,
            OperatorContext.TO_COVERAGE,
            OperatorContext.TO_SYSTEM_JOBS,
            OperatorContext.TO_PARENTS,
            OperatorContext.TO_SLA);

    private static final ObjectMapper JSON = new ObjectMapper().findAndRegisterModules();

    private final OneInputStreamOperatorTestHarness<Object, Object> harness;

    private static final class NoJobManager implements GlobalAggregateManager {
        @Override
        public <I, A, O> O updateGlobalAggregate(String name, Object value, AggregateFunction<I, A, O> function) {
            throw new AssertionError("The JobManager was asked for " + name);
        }
    }

    /** @param state null for a fresh start */
    @SuppressWarnings("unchecked") // The graph has checked the types of its edges.
    Stage(String uid, boolean rocksDb, @Nullable OperatorSubtaskState state) throws Exception {
        StreamExecutionEnvironment env = new StreamExecutionEnvironment();
        env.setParallelism(1);
        Pipeline.over(
                List.of(env.fromData(List.of(), CompactType.of(Update.class))),
                new StageConfig("default", Policy.DEFAULTS, 0, 1, "out"),
                1);
        StreamNode node = env.getStreamGraph().getStreamNodes().stream()
                .filter(each -> uid.equals(each.getTransformationUID()))
                .findAny()
                .orElseThrow();
        MockEnvironmentBuilder builder = new MockEnvironmentBuilder();
        // The builder has no setter for it.
        FieldUtils.writeField(builder, "aggregateManager", new NoJobManager(), true);
        MockEnvironment task = builder.setMaxParallelism(
                        node.getMaxParallelism() > 0 ? node.getMaxParallelism() : Settings.MAX_PARALLELISM)
                .setManagedMemorySize(3 << 20)
                .build();
        var operator = (OneInputStreamOperator<Object, Object>) node.getOperator();
        harness = node.getStatePartitioners().length == 0
                ? new OneInputStreamOperatorTestHarness<>(operator, task)
                : new KeyedOneInputStreamOperatorTestHarness<>(
                        operator, (KeySelector<Object, String>) node.getStatePartitioners()[0], Types.STRING, task);
        if (rocksDb) {
            harness.setStateBackend(new EmbeddedRocksDBStateBackend());
        }
        harness.setup((TypeSerializer<Object>) node.getTypeSerializerOut());
        if (state != null) {
            harness.initializeState(state);
        }
        harness.open();
    }

    OperatorSubtaskState checkpoint() throws Exception {
        harness.prepareSnapshotPreBarrier(1);
        return harness.snapshot(1, 1);
    }

    /** Moves the watermark, and gives all that the stage has emitted, sorted. */
    List<String> outputAt(Instant watermark) throws Exception {
        harness.processWatermark(new Watermark(watermark.toEpochMilli()));
        List<String> output = new ArrayList<>();
        harness.extractOutputValues().forEach(record -> output.add(((SerializedRecord) record).text()));
        for (OutputTag<?> tag : SIDE_OUTPUTS) {
            Queue<? extends StreamRecord<?>> events = harness.getSideOutput(tag);
            if (events != null) {
                events.forEach(
                        event -> output.add(JSON.valueToTree(event.getValue()).toString()));
            }
        }
        return output.stream().sorted().toList();
    }

    /** The values of a keyed value state, for all keys. */
    <T> List<T> values(String name, Class<T> type) throws Exception {
        List<T> values = new ArrayList<>();
        harness.getOperator()
                .getKeyedStateBackend()
                .applyToAllKeys(
                        VoidNamespace.INSTANCE,
                        VoidNamespaceSerializer.INSTANCE,
                        new ValueStateDescriptor<>(name, CompactType.of(type)),
                        (key, state) -> values.add(state.value()));
        return values;
    }

    @Override
    public void close() throws Exception {
        harness.close();
        harness.getEnvironment().close();
    }
}
