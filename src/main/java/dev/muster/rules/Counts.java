package dev.muster.rules;

import java.util.Map;

/** Counters in a map that holds no zeros. */
public final class Counts {
    private Counts() {}

    public static <K> void add(Map<K, Integer> counts, K key, int change) {
        if (change != 0) {
            int count = of(counts, key) + change;
            if (count == 0) {
                counts.remove(key);
            } else {
                counts.put(key, count);
            }
        }
    }

    public static <K> int of(Map<K, Integer> counts, K key) {
        Integer count = counts.get(key);
        return count == null ? 0 : count;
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
