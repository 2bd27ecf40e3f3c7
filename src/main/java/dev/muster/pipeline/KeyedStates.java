package dev.muster.pipeline;

import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.State;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;

/** An operator's keyed states by name, and a count of the entries that its keys have cached. */
final class KeyedStates {
    private final KeyedStateStore backend;
    private final Map<String, State> byName = new HashMap<>();
    private int cached;

    KeyedStates(KeyedStateStore backend) {
        this.backend = backend;
    }

    @SuppressWarnings("unchecked") // A name is always asked for with the same type.
    <V> ValueState<V> value(String name, Class<V> type) {
        return (ValueState<V>)
                byName.computeIfAbsent(name, unused -> backend.getState(new ValueStateDescriptor<>(name, type)));
    }

    @SuppressWarnings("unchecked")
    <K, V> MapState<K, V> map(String name, Class<K> keyType, Class<V> valueType) {
        return (MapState<K, V>) byName.computeIfAbsent(
                name, unused -> backend.getMapState(new MapStateDescriptor<>(name, keyType, valueType)));
    }

    void countCached() {
        cached++;
    }

    int cached() {
        return cached;
    }

    void forgetCached() {
        cached = 0;
    }
}
