package dev.muster.rules;

import java.util.Map;

/** Counters in a map that holds no zeros. */
public final class Counts {
    private Counts() {}

    public static <K> void add(Map<K, Integer> counts, K key, int change) {
        if (change != 0) {
            counts.merge(key, change, (old, more) -> old + more == 0 ? null : old + more);
        }
    }

    public static <K> int of(Map<K, Integer> counts, K key) {
        return counts.getOrDefault(key, 0);
    }

    public static int total(Map<?, Integer> counts) {
        int total = 0;
        for (int count : counts.values()) {
            total += count;
        }
        return total;
    }

    public static int one(boolean condition) {
        return condition ? 1 : 0;
    }
}
