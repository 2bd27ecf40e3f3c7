package dev.muster.pipeline;

import dev.muster.serial.CompactType;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.State;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;

/** An operator's keyed states by name. */
final class KeyedStates {
    private final KeyedStateStore backend;
    private final Map<String, State> byName = new HashMap<>();

    KeyedStates(KeyedStateStore backend) {
        this.backend = backend;
    }

    @SuppressWarnings("unchecked") // A name is always asked for with the same type.
    <V> ValueState<V> value(String name, Class<V> type) {
        State state = byName.get(name);
        if (state == null) {
            state = backend.getState(new ValueStateDescriptor<>(name, CompactType.of(type)));
            byName.put(name, state);
        }
        return (ValueState<V>) state;
    }

    @SuppressWarnings("unchecked")
    <K, V> MapState<K, V> map(String name, Class<K> keyType, Class<V> valueType) {
        State state = byName.get(name);
        if (state == null) {
            state = backend.getMapState(
                    new MapStateDescriptor<>(name, CompactType.of(keyType), CompactType.of(valueType)));
            byName.put(name, state);
        }
        return (MapState<K, V>) state;
    }
}
