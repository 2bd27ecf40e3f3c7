package dev.muster.rules;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The state of the key that is being processed. Names are part of every savepoint. */
public interface Store {
    <V> Cell<V> cell(String name, Class<V> type);

    /** A cell for a value that is seldom read. It stays serialized also on the heap, as the values of a table do. */
    <V> Cell<V> packedCell(String name, Class<V> type);

    <K, V> Table<K, V> table(String name, Class<K> keyType, Class<V> valueType);

    /** One value. A change to a mutable value counts only once it is set again. */
    interface Cell<V> {
        @Nullable
        V get();

        /** Sets the value, or with null removes it. */
        void set(@Nullable V value);
    }

    /** A map whose entries are read and written one at a time. */
    interface Table<K, V> {
        @Nullable
        V get(K key);

        /** Sets the entry, or with null removes it. */
        void set(K key, @Nullable V value);

        /** A copy of all entries, in no order. */
        Map<K, V> all();

        boolean isEmpty();

        void clear();
    }
}
