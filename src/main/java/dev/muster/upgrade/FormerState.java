package dev.muster.upgrade;

import dev.muster.rules.Store;
import dev.muster.runtime.CachedStore;
import dev.muster.runtime.KeyedStates;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.util.FlinkRuntimeException;
import org.apache.flink.util.function.ThrowingConsumer;

/**
 * A restored keyed backend, as the migrations use it. Flink keeps a state that was once registered in every later
 * snapshot, so a former state is registered only if some key has an entry in it.
 */
record FormerState(KeyedStateBackend<String> backend, KeyedStateStore store, KeyedStates states) {
    FormerState(KeyedStateBackend<String> backend, KeyedStateStore store) {
        this(backend, store, new KeyedStates(store));
    }

    /** The keys that have an entry in one of these states. It registers none of them. */
    Set<String> keysIn(String... names) {
        Set<String> keys = new HashSet<>();
        for (String name : names) {
            try (Stream<String> stored = backend.getKeys(name, VoidNamespace.INSTANCE)) {
                stored.forEach(keys::add);
            }
        }
        return keys;
    }

    /**
     * Changes the current key's state, and writes the changes to the backend. The key's logic has its own cache, and sees
     * them only in entries that it has not read yet.
     */
    void edit(ThrowingConsumer<Store, Exception> change) {
        CachedStore cache = new CachedStore(states);
        try {
            change.accept(cache);
            cache.writeBack();
        } catch (Exception e) {
            throw new FlinkRuntimeException("Could not migrate the state of " + backend.getCurrentKey(), e);
        }
    }
}
