package dev.muster.pipeline;

import dev.muster.rules.Store;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.util.FlinkRuntimeException;
import org.apache.flink.util.function.RunnableWithException;
import org.jspecify.annotations.Nullable;

/** Gives a ledger Flink's keyed state. */
record KeyedStore(RuntimeContext runtime) implements Store {

    @Override
    public <V> Cell<V> cell(String name, Class<V> type) {
        ValueState<V> state = runtime.getState(new ValueStateDescriptor<>(name, type));
        return new Cell<>() {
            @Override
            public @Nullable V get() {
                return read(state::value);
            }

            @Override
            public void set(@Nullable V value) {
                write(value == null ? state::clear : () -> state.update(value));
            }
        };
    }

    @Override
    public <K, V> Table<K, V> table(String name, Class<K> keyType, Class<V> valueType) {
        MapState<K, V> state = runtime.getMapState(new MapStateDescriptor<>(name, keyType, valueType));
        return new Table<>() {
            @Override
            public @Nullable V get(K key) {
                return read(() -> state.get(key));
            }

            @Override
            public void set(K key, @Nullable V value) {
                write(value == null ? () -> state.remove(key) : () -> state.put(key, value));
            }

            @Override
            public Map<K, V> all() {
                Map<K, V> copy = new HashMap<>();
                write(() -> state.entries().forEach(entry -> copy.put(entry.getKey(), entry.getValue())));
                return copy;
            }

            @Override
            public boolean isEmpty() {
                return read(state::isEmpty);
            }

            @Override
            public void clear() {
                state.clear();
            }
        };
    }

    private static <T> T read(Callable<T> access) {
        try {
            return access.call();
        } catch (Exception e) {
            throw new FlinkRuntimeException("Could not access keyed state", e);
        }
    }

    private static void write(RunnableWithException access) {
        read(() -> {
            access.run();
            return true;
        });
    }
}
