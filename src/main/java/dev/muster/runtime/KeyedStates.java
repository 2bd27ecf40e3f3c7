package dev.muster.runtime;

import dev.muster.serial.CompactType;
import dev.muster.serial.ValuePacker;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.jspecify.annotations.Nullable;

/** An operator's handles on Flink's keyed state, each registered once under its name. */
public final class KeyedStates {
    /** The name of the state that every key of a {@link MiniBatchOperator} has for as long as it has any. */
    public static final String PROGRESS = "progress";
    /** A map state whose values stay serialized, also on the heap, where objects would take several times the memory. */
    record PackedMap<K, V>(MapState<K, byte[]> state, ValuePacker<V> packer) {}

    /** The same for a value state. */
    record PackedValue<V>(ValueState<byte[]> state, ValuePacker<V> packer) implements ValueState<V> {
        @Override
        public @Nullable V value() throws IOException {
            byte[] packed = state.value();
            return packed == null ? null : packer.unpack(packed);
        }

        @Override
        public void update(V value) throws IOException {
            state.update(packer.pack(value));
        }

        @Override
        public void clear() {
            state.clear();
        }
    }

    private final KeyedStateStore backend;
    private final Map<String, ValueState<?>> values = new HashMap<>();
    private final Map<String, PackedMap<?, ?>> maps = new HashMap<>();

    public KeyedStates(KeyedStateStore backend) {
        this.backend = backend;
    }

    @SuppressWarnings("unchecked") // A name is always asked for with the same type.
    <V> ValueState<V> value(String name, Class<V> type) {
        ValueState<?> state = values.get(name);
        if (state == null) {
            state = backend.getState(new ValueStateDescriptor<>(name, CompactType.of(type)));
            values.put(name, state);
        }
        return (ValueState<V>) state;
    }

    @SuppressWarnings("unchecked")
    <V> ValueState<V> packedValue(String name, Class<V> type) {
        ValueState<?> state = values.get(name);
        if (state == null) {
            ValuePacker<V> packer = new ValuePacker<>(type);
            state = new PackedValue<>(backend.getState(new ValueStateDescriptor<>(name, packer.serializer())), packer);
            values.put(name, state);
        }
        return (ValueState<V>) state;
    }

    @SuppressWarnings("unchecked")
    <K, V> PackedMap<K, V> map(String name, Class<K> keyType, Class<V> valueType) {
        PackedMap<?, ?> map = maps.get(name);
        if (map == null) {
            ValuePacker<V> packer = new ValuePacker<>(valueType);
            TypeSerializer<K> keys = CompactType.of(keyType).createSerializer(new SerializerConfigImpl());
            map = new PackedMap<>(
                    backend.getMapState(new MapStateDescriptor<>(name, keys, packer.serializer())), packer);
            maps.put(name, map);
        }
        return (PackedMap<K, V>) map;
    }
}
