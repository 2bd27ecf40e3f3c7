package dev.muster.runtime;

import dev.muster.rules.RuleContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.streaming.api.operators.KeyContext;
import org.apache.flink.util.function.FunctionWithException;

/**
 * A write-behind LRU cache of one operator's keys. A key is written a short while after its first change, so that a
 * busy key costs one write for many updates and a checkpoint barrier finds little left to write.
 */
final class KeyCache<E> {
    private final KeyContext keyContext;
    private final FunctionWithException<String, CachedKey<E>, Exception> loader;

    /** The least recently used first. */
    private final Map<String, CachedKey<E>> keys = new LinkedHashMap<>(16, 0.75f, true);

    /** The keys with changes that are not written yet, oldest first, and when each was first changed. */
    private final Map<CachedKey<E>, Long> dirty = new LinkedHashMap<>();

    /** The keys with events that wait for the watermark. A Flink timer for each would cost too much. */
    private final Set<CachedKey<E>> waiting = new LinkedHashSet<>();

    private int size;

    KeyCache(KeyContext keyContext, FunctionWithException<String, CachedKey<E>, Exception> loader) {
        this.keyContext = keyContext;
        this.loader = loader;
    }

    /** Sets the backend's current key, loads the key if it is not cached, and marks it dirty. */
    CachedKey<E> open(String name, long wallClock) throws Exception {
        keyContext.setCurrentKey(name);
        CachedKey<E> key = keys.get(name);
        if (key == null) {
            key = loader.apply(name);
            keys.put(name, key);
        }
        dirty.putIfAbsent(key, wallClock);
        return key;
    }

    /** Updates the timer and the bookkeeping after a change, and returns how many entries the key has gained. */
    int update(CachedKey<E> key) {
        key.setTimer();
        if (key.nextStep() == RuleContext.NEVER) {
            waiting.remove(key);
        } else {
            waiting.add(key);
        }
        int growth = key.growth();
        size += growth;
        return growth;
    }

    /** The keys that have something to do at this watermark. One that is evicted has a timer instead. */
    List<String> due(long watermark) {
        List<String> due = new ArrayList<>();
        for (CachedKey<E> key : waiting) {
            if (key.nextStep() <= watermark) {
                due.add(key.name());
            }
        }
        return due;
    }

    /** Writes the keys that were first changed by this time. */
    void writeBack(long changedBy, long watermark) throws Exception {
        while (!dirty.isEmpty()) {
            Map.Entry<CachedKey<E>, Long> oldest = dirty.entrySet().iterator().next();
            if (oldest.getValue() > changedBy) {
                return;
            }
            CachedKey<E> key = oldest.getKey();
            if (write(key, watermark)) {
                forget(key);
            }
        }
    }

    /** Evicts the least recently used keys until fewer than so many state entries and events are left. */
    void shrinkTo(int limit, long watermark) throws Exception {
        while (size >= limit && !keys.isEmpty()) {
            evict(keys.values().iterator().next(), watermark);
        }
    }

    void evict(CachedKey<E> key, long watermark) throws Exception {
        if (dirty.containsKey(key)) {
            write(key, watermark);
        }
        forget(key);
    }

    /** Writes a key back, and returns true if that has removed all its state. */
    private boolean write(CachedKey<E> key, long watermark) throws Exception {
        dirty.remove(key);
        keyContext.setCurrentKey(key.name());
        return key.writeBack(watermark);
    }

    private void forget(CachedKey<E> key) {
        keys.remove(key.name());
        waiting.remove(key);
        size -= key.size();
    }
}
