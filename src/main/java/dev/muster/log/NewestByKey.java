package dev.muster.log;

import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Folds a changelog into the newest record of each key, for all code that shows, compacts or corrects the log. It is
 * not thread-safe.
 *
 * <p>The newest record has the highest {@code seq}, and of two equal ones it is the later. A later epoch also wins with
 * a lower {@code seq}, which releases up to 0.2.0 wrote when a job without state read its input again.
 *
 * @param <V> as much of a record as the caller needs: all of it, its unparsed line, or only its offset
 */
public final class NewestByKey<K, V extends Versioned> {
    private final Map<K, V> records;

    /** The {@code seq} of each removal, oldest first, so that an older record which is read later cannot undo it. */
    private final Map<K, Long> removals = new LinkedHashMap<>();

    public NewestByKey() {
        // Iterating in the order of insertion follows the order in memory, which is twice as fast for a large table.
        this(new LinkedHashMap<>());
    }

    private NewestByKey(Map<K, V> records) {
        this.records = records;
    }

    /** Creates one that iterates in access order, least recently used key first. */
    public static <K, V extends Versioned> NewestByKey<K, V> inOrder() {
        return new NewestByKey<>(new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true));
    }

    /** Whether a record would lose to the record or removal that is known of its key. */
    public boolean isStale(K key, Versioned record) {
        V known = records.get(key);
        return known == null
                ? record.seq() < removals.getOrDefault(key, Long.MIN_VALUE)
                : record.seq() < known.seq() && record.epoch() <= known.epoch();
    }

    /** Takes a record unless it is stale, and says whether it did. */
    public boolean put(K key, V record) {
        if (isStale(key, record)) {
            return false;
        }
        if (records.put(key, record) == null) {
            removals.remove(key);
        }
        return true;
    }

    /** Takes a removal unless it is stale, and says whether it did. */
    public boolean remove(K key, long seq) {
        if (isStale(key, () -> seq)) {
            return false;
        }
        forget(key);
        removals.put(key, seq);
        return true;
    }

    /** Drops all that is known of a key, whatever its {@code seq}, and says whether it had a record. */
    public boolean forget(K key) {
        removals.remove(key);
        return records.remove(key) != null;
    }

    /** Bounds the memory that removals take, by forgetting the oldest. */
    public void trimRemovals(int most) {
        for (Iterator<K> oldest = removals.keySet().iterator(); removals.size() > most; oldest.remove()) {
            oldest.next();
        }
    }

    public @Nullable V get(K key) {
        return records.get(key);
    }

    /** The keys that have a record. */
    public Set<K> keys() {
        return Collections.unmodifiableSet(records.keySet());
    }

    /** A view of the records. Taking one out of it forgets its key. */
    public Collection<V> records() {
        return records.values();
    }

    public void clear() {
        records.clear();
        removals.clear();
    }
}
