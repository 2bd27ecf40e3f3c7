package dev.muster.runtime;

import static java.util.Objects.requireNonNull;

import dev.muster.rules.Counts;
import dev.muster.rules.Store;
import dev.muster.serial.ValuePacker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.util.FlinkRuntimeException;
import org.apache.flink.util.function.SupplierWithException;
import org.jspecify.annotations.Nullable;

/**
 * One key's state behind a write-back cache, so that a run of updates costs RocksDB one read and one write per entry.
 * The key must be the state backend's current one at every call.
 */
public final class CachedStore implements Store {
    private final KeyedStates states;
    private final List<Cached> parts = new ArrayList<>();
    private boolean backendEmpty;
    private int entries;

    public CachedStore(KeyedStates states) {
        this.states = states;
    }

    /** Says that the backend holds nothing for this key. Cells and tables that are created after this never read it. */
    void assumeEmpty() {
        backendEmpty = true;
    }

    @Override
    public <V> Cell<V> cell(String name, Class<V> type) {
        return cached(states.value(name, type));
    }

    @Override
    public <V> Cell<V> packedCell(String name, Class<V> type) {
        return cached(states.packedValue(name, type));
    }

    private <V> Cell<V> cached(ValueState<V> state) {
        CachedCell<V> cell = new CachedCell<>(state);
        parts.add(cell);
        return cell;
    }

    @Override
    public <K, V> Table<K, V> table(String name, Class<K> keyType, Class<V> valueType) {
        CachedTable<K, V> table = new CachedTable<>(states.map(name, keyType, valueType));
        parts.add(table);
        return table;
    }

    /** How many entries it has cached. */
    int entries() {
        return entries;
    }

    /** Writes the changes since the last call. Discard the store at a heap snapshot, which shares its objects. */
    public void writeBack() throws Exception {
        for (Cached part : parts) {
            part.writeBack();
        }
    }

    private static <T> T read(SupplierWithException<T, Exception> access) {
        try {
            return access.get();
        } catch (Exception e) {
            throw new FlinkRuntimeException("Could not read keyed state", e);
        }
    }

    private interface Cached {
        void writeBack() throws Exception;
    }

    private static final class Slot<V> {
        /** Whether the backend may hold a value. */
        boolean stored;

        @Nullable
        V value;

        boolean changed;

        Slot(@Nullable V value, boolean stored) {
            this.value = value;
            this.stored = stored;
        }

        /** Marks the slot as written back, and returns whether the backend needs a write or a delete. */
        boolean clean() {
            boolean needsWrite = changed && (stored || value != null);
            changed = false;
            stored = value != null;
            return needsWrite;
        }
    }

    private <V> Slot<V> slot(@Nullable V value, boolean stored) {
        entries++;
        return new Slot<>(value, stored);
    }

    private final class CachedCell<V> implements Cell<V>, Cached {
        private final ValueState<V> state;
        private final boolean empty = backendEmpty;
        private @Nullable Slot<V> slot;

        CachedCell(ValueState<V> state) {
            this.state = state;
        }

        @Override
        public @Nullable V get() {
            if (slot == null) {
                V value = empty ? null : read(state::value);
                slot = slot(value, value != null);
            }
            return slot.value;
        }

        @Override
        public void set(@Nullable V value) {
            if (slot == null) {
                slot = slot(null, !empty);
            }
            slot.value = value;
            slot.changed = true;
        }

        @Override
        public void writeBack() throws IOException {
            if (slot != null && slot.clean()) {
                if (slot.value == null) {
                    state.clear();
                } else {
                    state.update(slot.value);
                }
            }
        }
    }

    private final class CachedTable<K, V> implements Table<K, V>, Cached {
        private final MapState<K, byte[]> state;
        private final ValuePacker<V> packer;
        private final boolean empty = backendEmpty;
        private final Map<K, Slot<V>> slots = new HashMap<>();
        private final List<K> changed = new ArrayList<>();
        private int present;

        CachedTable(KeyedStates.PackedMap<K, V> map) {
            this.state = map.state();
            this.packer = map.packer();
        }

        @Override
        public @Nullable V get(K key) {
            Slot<V> slot = slots.get(key);
            if (slot == null) {
                if (empty) {
                    return null;
                }
                byte[] packed = read(() -> state.get(key));
                V value = packed == null ? null : packer.unpack(packed);
                slot = slot(value, value != null);
                slots.put(key, slot);
                present += Counts.one(value != null);
            }
            return slot.value;
        }

        @Override
        public void set(K key, @Nullable V value) {
            Slot<V> slot = slots.get(key);
            if (slot == null) {
                slot = slot(null, !empty);
                slots.put(key, slot);
            }
            present += Counts.one(value != null) - Counts.one(slot.value != null);
            slot.value = value;
            if (!slot.changed) {
                slot.changed = true;
                changed.add(key);
            }
        }

        @Override
        public Map<K, V> all() {
            Map<K, V> all = new HashMap<>();
            if (!empty) {
                for (Map.Entry<K, byte[]> entry : read(state::entries)) {
                    if (!slots.containsKey(entry.getKey())) {
                        all.put(entry.getKey(), packer.unpack(entry.getValue()));
                    }
                }
            }
            slots.forEach((key, slot) -> {
                if (slot.value != null) {
                    all.put(key, slot.value);
                }
            });
            return all;
        }

        @Override
        public boolean isEmpty() {
            if (present > 0 || empty) {
                return present == 0;
            }
            // Every cached entry is a removal here, so the table is empty unless the backend has an uncached one.
            for (K key : read(state::keys)) {
                if (!slots.containsKey(key)) {
                    // Caching it spares the next call the search.
                    return get(key) == null;
                }
            }
            return true;
        }

        @Override
        public void clear() {
            List<K> keys = new ArrayList<>(slots.keySet());
            if (!empty) {
                read(state::keys).forEach(keys::add);
            }
            keys.forEach(key -> set(key, null));
        }

        @Override
        public void writeBack() throws Exception {

            for (K key : changed) {
                Slot<V> slot = requireNonNull(slots.get(key));
                if (!slot.clean()) {
                    continue;
                }
                if (slot.value == null) {
                    state.remove(key);
                } else {
                    state.put(key, packer.pack(slot.value));
                }
            }
            changed.clear();
        }
    }
}
