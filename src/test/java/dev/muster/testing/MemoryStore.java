package dev.muster.testing;

import dev.muster.rules.Store;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The state of one key, on the heap. */
public final class MemoryStore implements Store {
    private final Map<String, Map<Object, Object>> states = new HashMap<>();
    private long accesses;

    /** How many entries have been read or written. */
    public long accesses() {
        return accesses;
    }

    @Override
    public <V> Cell<V> cell(String name, Class<V> type) {
        Table<String, V> table = table(name, String.class, type);
        return new Cell<>() {
            @Override
            public @Nullable V get() {
                return table.get("");
            }

            @Override
            public void set(@Nullable V value) {
                table.set("", value);
            }
        };
    }

    @Override
    public <V> Cell<V> packedCell(String name, Class<V> type) {
        return cell(name, type);
    }

    @Override
    public <K, V> Table<K, V> table(String name, Class<K> keyType, Class<V> valueType) {
        Map<Object, Object> entries = states.computeIfAbsent(name, unused -> new HashMap<>());
        return new Table<>() {
            @Override
            public @Nullable V get(K key) {
                accesses++;
                return valueType.cast(entries.get(key));
            }

            @Override
            public void set(K key, @Nullable V value) {
                accesses++;
                entries.compute(key, (unused, old) -> value);
            }

            @Override
            public Map<K, V> all() {
                accesses += entries.size();
                Map<K, V> copy = new HashMap<>();
                entries.forEach((key, value) -> copy.put(keyType.cast(key), valueType.cast(value)));
                return copy;
            }

            @Override
            public boolean isEmpty() {
                return entries.isEmpty();
            }

            @Override
            public void clear() {
                entries.clear();
            }
        };
    }
}
