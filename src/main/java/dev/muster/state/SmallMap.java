package dev.muster.state;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A map in one array, searched in order. The tallies hold millions of maps of an entry or two, where a hash map takes
 * five times the memory. It holds no nulls.
 */
public final class SmallMap<K, V> extends AbstractMap<K, V> {
    private static final Object[] NONE = {};

    /** Each key, and then its value. */
    private Object[] slots = NONE;

    private int used;

    @Override
    public int size() {
        return used / 2;
    }

    @Override
    public boolean containsKey(Object key) {
        return find(key) < used;
    }

    @Override
    public @Nullable V get(Object key) {
        int at = find(key);
        return at < used ? value(at) : null;
    }

    @Override
    public @Nullable V put(K key, V value) {
        int at = find(key);
        V before = at < used ? value(at) : null;
        if (at == used) {
            used += 2;
            if (used > slots.length) {
                slots = Arrays.copyOf(slots, Math.max(used, 2 * slots.length));
            }
            slots[at] = key;
        }
        slots[at + 1] = value;
        return before;
    }

    @Override
    public @Nullable V remove(Object key) {
        int at = find(key);
        if (at == used) {
            return null;
        }
        V before = value(at);
        removeAt(at);
        return before;
    }

    @Override
    public void clear() {
        slots = NONE;
        used = 0;
    }

    @Override
    public void forEach(BiConsumer<? super K, ? super V> action) {
        for (int at = 0; at < used; at += 2) {
            action.accept(key(at), value(at));
        }
    }

    @Override
    public Set<Entry<K, V>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return used / 2;
            }

            @Override
            public Iterator<Entry<K, V>> iterator() {
                return new Entries();
            }
        };
    }

    private int find(Object key) {
        int at = 0;
        while (at < used && !key.equals(slots[at])) {
            at += 2;
        }
        return at;
    }

    private void removeAt(int at) {
        used -= 2;
        System.arraycopy(slots, at + 2, slots, at, used - at);
        Arrays.fill(slots, used, used + 2, null);
    }

    @SuppressWarnings("unchecked") // Only put fills the slots.
    private K key(int at) {
        return (K) slots[at];
    }

    @SuppressWarnings("unchecked")
    private V value(int at) {
        return (V) slots[at + 1];
    }

    private final class Entries implements Iterator<Entry<K, V>> {
        private int next;

        @Override
        public boolean hasNext() {
            return next < used;
        }

        @Override
        public Entry<K, V> next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            int at = next;
            next += 2;
            return new SimpleEntry<>(key(at), value(at)) {
                @Override
                public V setValue(V value) {
                    slots[at + 1] = value;
                    return super.setValue(value);
                }
            };
        }

        @Override
        public void remove() {
            next -= 2;
            removeAt(next);
        }
    }
}
