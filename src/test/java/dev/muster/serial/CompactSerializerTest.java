package dev.muster.serial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.state.cluster.TaskState;
import dev.muster.state.job.Contribution;
import dev.muster.state.job.TaskLocation;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshotSerializationUtil;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.StateBackend;
import org.apache.flink.runtime.state.hashmap.HashMapStateBackend;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.operators.KeyedProcessOperator;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompactSerializerTest {
    enum Color {
        RED,
        BLUE
    }

    enum MoreColors {
        GREEN,
        BLUE,
        RED
    }

    record Early(String name, List<Color> colors) {}

    record Grown(
            long age, List<MoreColors> colors, @Nullable Instant born, String name) {}

    record Retyped(long name, List<Color> colors) {}

    record Everything(
            boolean flag,
            int small,
            long large,
            double real,
            @Nullable Boolean maybe,
            @Nullable Long absent,
            String text,
            Instant time,
            Map<Color, Early> nested) {}

    static final class Tally {
        public long due = Long.MAX_VALUE;
        public List<String> names = new ArrayList<>();
    }

    static Stream<Everything> values() {
        return Stream.of(
                new Everything(false, 0, 0, 0, null, null, "", Instant.EPOCH, Map.of()),
                new Everything(
                        true, Integer.MIN_VALUE, Long.MIN_VALUE, -0.0, false, 0L, "\u00e9\0", Instant.MIN, Map.of()),
                new Everything(
                        true,
                        Integer.MAX_VALUE,
                        Long.MAX_VALUE,
                        Double.NaN,
                        true,
                        -1L,
                        "\u65e5 \ud83d\ude00 half: \ud83d",
                        Instant.MAX,
                        Map.of(Color.BLUE, new Early("x".repeat(2_000_000), List.of(Color.RED, Color.RED)))));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("values")
    void shouldReadWhatItWroteAlsoAfterCopyingTheBytes(Everything value) throws IOException {
        TypeSerializer<Everything> serializer = current(Everything.class);
        DataOutputSerializer copy = new DataOutputSerializer(1);

        serializer.copy(new DataInputDeserializer(bytes(serializer, value)), copy);

        assertThat(serializer.deserialize(new DataInputDeserializer(copy.getCopyOfBuffer())))
                .isEqualTo(value);
    }

    /** Savepoints hold such bytes, so they never change. */
    @Test
    void shouldKeepItsBytes() throws IOException {
        Everything value = new Everything(
                true,
                -2,
                300,
                2.0,
                false,
                null,
                "\u65e5",
                Instant.ofEpochSecond(1, 2),
                Map.of(Color.BLUE, new Early("a", List.of(Color.RED))));

        assertThat(HexFormat.of().formatHex(bytes(current(Everything.class), value)))
                .isEqualTo("0000001d" + "fe01" + "01" + "d804" + "00" + "01" + "01" + "03" + "0100" + "0261"
                        + "808080808080808040" + "03" + "03e5cb01" + "0202");
    }

    @Test
    void shouldCopyAClassButShareARecord() {
        Tally tally = new Tally();
        tally.due = 0;
        Early record = new Early("a", List.of());

        Tally copy = current(Tally.class).copy(tally);
        copy.names.add("only in the copy");

        assertThat(copy.due).isZero();
        assertThat(tally.names).isEmpty();
        assertThat(current(Early.class).copy(record)).isSameAs(record);
    }

    @Test
    void shouldReadAnEarlierLayoutIntoATypeThatHasGrown() throws IOException {
        byte[] stored = bytes(current(Early.class), new Early("a", List.of(Color.RED, Color.BLUE)));

        Grown read = restored(Grown.class, Layout.of(Early.class))
                .restoreSerializer()
                .deserialize(new DataInputDeserializer(stored));

        assertThat(read).isEqualTo(new Grown(0, List.of(MoreColors.RED, MoreColors.BLUE), null, "a"));
    }

    @ParameterizedTest
    @ValueSource(classes = {Grown.class, Retyped.class})
    void shouldRefuseALayoutThatItsTypeCannotHold(Class<?> stored) {
        assertThatThrownBy(() -> restored(Early.class, Layout.of(stored)))
                .hasMessageContaining("A later release of Muster stored this state");
    }

    @Test
    void shouldGiveARecordEmptyCollectionsThatItHasGainedUnlessTheyMayBeNull() throws IOException {
        record Named(String name) {}
        record Listed(
                String name,
                List<String> list,
                Map<String, Long> map,
                @Nullable List<String> maybe) {}
        byte[] stored = bytes(current(Named.class), new Named("a"));

        assertThat(restored(Listed.class, Layout.of(Named.class))
                        .restoreSerializer()
                        .deserialize(new DataInputDeserializer(stored)))
                .isEqualTo(new Listed("a", List.of(), Map.of(), null));
    }

    @Test
    void shouldReadARenamedFieldUnderItsNewName() throws IOException {
        record Share(List<TaskLocation> spots, boolean wanted) {}
        TaskLocation location =
                new TaskLocation("a", null, TaskState.RUNNING, true, true, null, false, false, false, false);
        byte[] stored = bytes(current(Share.class), new Share(List.of(location), true));

        Contribution read = restored(Contribution.class, Layout.of(Share.class))
                .restoreSerializer()
                .deserialize(new DataInputDeserializer(stored));

        assertThat(read.locations()).containsExactly(location);
        assertThat(read.wanted()).isTrue();
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("values")
    void shouldSkipFieldsOfEveryKindInARawValue(Everything value) throws IOException {
        @SuppressWarnings("ArrayRecordComponent")
        record Outer(Everything a, byte @Nullable [] b, String c) {}
        record Last(String c) {}
        byte[] stored = bytes(current(Outer.class), new Outer(value, new byte[] {1, 2}, "last"));

        RawValue raw = RawSerializers.inLayoutOf(Outer.class).deserialize(new DataInputDeserializer(stored));

        assertThat(RawValue.reader(Last.class).apply(RawValue.fromBytes(raw.toBytes())))
                .isEqualTo(new Last("last"));
        assertThat(bytes(RawSerializers.inLayoutOf(Outer.class), raw)).isEqualTo(stored);
    }

    @Test
    void shouldRefuseATypeWithNoStoredForm() {
        record Loose(Optional<String> text) {}

        assertThatThrownBy(() -> CompactType.of(Loose.class))
                .hasMessageContaining("no stored form of java.util.Optional");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void shouldMigrateKeyedStateOnBothBackends(boolean rocksDb) throws Exception {
        assertMigrates(rocksDb, PlainSwap::new);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void shouldMigratePackedValuesOnBothBackends(boolean rocksDb) throws Exception {
        assertMigrates(rocksDb, PackedSwap::new);
    }

    @Test
    void shouldNotTakePackedValuesOfAnotherType() {
        TypeSerializerSnapshot<byte[]> stored =
                new ValuePacker<>(Early.class).serializer().snapshotConfiguration();

        assertThat(new ValuePacker<>(Grown.class)
                        .serializer()
                        .snapshotConfiguration()
                        .resolveSchemaCompatibility(stored)
                        .isIncompatible())
                .isTrue();
    }

    private static void assertMigrates(boolean rocksDb, Function<Layout, Swap<?>> release) throws Exception {
        Grown early = new Grown(0, List.of(MoreColors.RED), null, "early");
        Grown grown = new Grown(7, List.of(MoreColors.GREEN), Instant.EPOCH, "grown");
        List<Layout> releases = List.of(Layout.of(Early.class), Layout.of(Grown.class), Layout.of(Grown.class));
        List<Grown> found = new ArrayList<>();

        OperatorSubtaskState state = null;
        for (Layout layout : releases) {
            try (var harness = new KeyedOneInputStreamOperatorTestHarness<>(
                    new KeyedProcessOperator<>(release.apply(layout)), value -> "key", Types.STRING)) {
                StateBackend backend = rocksDb ? new EmbeddedRocksDBStateBackend() : new HashMapStateBackend();
                harness.setStateBackend(backend);
                harness.setup(current(Grown.class));
                if (state != null) {
                    harness.initializeState(state);
                }
                harness.open();
                harness.processElement(state == null ? early : grown, 0);
                found.addAll(harness.extractOutputValues());
                state = harness.snapshot(1, 1);
            }
        }

        assertThat(found).containsExactly(early, grown);
    }

    /** Stores each value, and emits the one before. */
    private abstract static class Swap<S> extends KeyedProcessFunction<String, Grown, Grown> {
        private static final long serialVersionUID = 1L;

        final Layout layout;

        Swap(Layout layout) {
            this.layout = layout;
        }

        abstract TypeSerializer<S> serializer();

        abstract S store(Grown value);

        abstract Grown load(S stored);

        @Override
        public void processElement(Grown value, Context context, Collector<Grown> out) throws Exception {
            MapState<String, S> state = getRuntimeContext()
                    .getMapState(new MapStateDescriptor<>("last", StringSerializer.INSTANCE, serializer()));
            state.values().forEach(stored -> out.collect(load(stored)));
            state.put("", store(value));
        }
    }

    private static final class PlainSwap extends Swap<Grown> {
        private static final long serialVersionUID = 1L;

        PlainSwap(Layout layout) {
            super(layout);
        }

        @Override
        TypeSerializer<Grown> serializer() {
            return new CompactSerializer<>(Grown.class, layout);
        }

        @Override
        Grown store(Grown value) {
            return value;
        }

        @Override
        Grown load(Grown stored) {
            return stored;
        }
    }

    private static final class PackedSwap extends Swap<byte[]> {
        private static final long serialVersionUID = 1L;

        PackedSwap(Layout layout) {
            super(layout);
        }

        @Override
        TypeSerializer<byte[]> serializer() {
            return new ValuePacker<>(Grown.class, layout).serializer();
        }

        @Override
        byte[] store(Grown value) {
            return new ValuePacker<>(Grown.class, layout).pack(value);
        }

        @Override
        Grown load(byte[] stored) {
            return new ValuePacker<>(Grown.class, layout).unpack(stored);
        }
    }

    private static <T> TypeSerializer<T> current(Class<T> type) {
        return new CompactSerializer<>(type, Layout.of(type));
    }

    private static <T> byte[] bytes(TypeSerializer<T> serializer, T value) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(1);
        serializer.serialize(value, out);
        return out.getCopyOfBuffer();
    }

    private static <T> TypeSerializerSnapshot<T> restored(Class<T> type, Layout stored) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(1);
        TypeSerializerSnapshotSerializationUtil.writeSerializerSnapshot(out, new CompactSnapshot<>(type, stored));
        return TypeSerializerSnapshotSerializationUtil.readSerializerSnapshot(
                new DataInputDeserializer(out.getCopyOfBuffer()), type.getClassLoader());
    }
}
