package dev.muster.rules;

import java.util.HashMap;
import java.util.Map;

/** One key's state in memory, with a count of the entries that were read or written. */
public final class CountingStore implements Store {
    private long accesses;

    public long accesses() {
        return accesses;
    }

    @Override
    public <V> Cell<V> cell(String name, Class<V> type) {
        Table<String, V> table = table(name, String.class, type);
        return new Cell<>() {
            @Override
            public V get() {
                return table.get(name);
            }

            @Override
            public void set(V value) {
                table.set(name, value);
            }
        };
    }

    @Override
    public <K, V> Table<K, V> table(String name, Class<K> keyType, Class<V> valueType) {
        Map<K, V> entries = new HashMap<>();
        return new Table<>() {
            @Override
            public V get(K key) {
                accesses++;
                return entries.get(key);
            }

            @Override
            public void set(K key, V value) {
                accesses++;
                entries.compute(key, (unused, old) -> value);
            }

            @Override
            public Map<K, V> all() {
                accesses += entries.size();
                return new HashMap<>(entries);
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
