package dev.muster.input;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a JSON value that a decoder reads. The parser skips all others, which saves most of its time and
 * memory on a scheduler's large objects. The projection of a list is that of its items.
 *
 * <p>Where assertions are on, as in the tests, reading a field that its projection lacks fails.
 */
public final class Projection {
    /** Keeps everything. */
    static final Projection WHOLE = new Projection(Map.of(), null);

    private final Map<String, Projection> named;
    private final @Nullable Projection others;

    /** A Bloom filter of the names. Most fields are skipped, and this spares them a look-up in the map. */
    private final long hashBits;

    private Projection(Map<String, Projection> named, @Nullable Projection others) {
        this.named = named;
        this.others = others;
        this.hashBits = named.keySet().stream().mapToLong(Projection::hashBit).reduce(0, (bits, bit) -> bits | bit);
    }

    /** An object of which these fields are kept whole. */
    public static Projection of(String... names) {
        Map<String, Projection> named = new HashMap<>();
        for (String name : names) {
            named.put(name, WHOLE);
        }
        return new Projection(named, null);
    }

    /** An object with any keys, whose values all have this projection. */
    public static Projection mapOf(Projection values) {
        return new Projection(Map.of(), values);
    }

    /** Also keeps a part of this field. */
    public Projection with(String name, Projection part) {
        return and(new Projection(Map.of(name, part), null));
    }

    /** The union of two projections. A field that both name is kept whole. */
    public Projection and(Projection other) {
        Map<String, Projection> both = new HashMap<>(named);
        other.named.forEach((name, part) -> both.merge(name, part, (one, another) -> WHOLE));
        return new Projection(both, null);
    }

    /** Null if the field is skipped. */
    @Nullable
    Projection field(String name) {
        if (hashBits == 0) {
            return this == WHOLE ? WHOLE : others;
        }
        return (hashBits & hashBit(name)) == 0 ? null : named.get(name);
    }

    /** The initial capacity for the map of such an object's fields. */
    int tableSize() {
        return Math.max(4, Math.min(32, 2 * named.size()));
    }

    private static long hashBit(String name) {
        return 1L << (name.hashCode() & 63);
    }
}
