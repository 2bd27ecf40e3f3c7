package dev.muster.format;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a JSON value that a decoder reads. The parser skips all others, which saves most of its time and
 * memory on a scheduler's large objects. The shape of a list is that of its items.
 *
 * <p>Where assertions are on, as in the tests, reading a field that its shape lacks fails.
 */
public final class Shape {
    /** Keeps everything. */
    static final Shape WHOLE = new Shape(Map.of(), null);

    private final Map<String, Shape> named;
    private final @Nullable Shape others;

    /** One bit for each name. Most fields are skipped, and this spares them a look-up. */
    private final long hashBits;

    private Shape(Map<String, Shape> named, @Nullable Shape others) {
        this.named = named;
        this.others = others;
        this.hashBits = named.keySet().stream().mapToLong(Shape::hashBit).reduce(0, (bits, bit) -> bits | bit);
    }

    /** An object of which these fields are kept whole. */
    public static Shape of(String... names) {
        Map<String, Shape> named = new HashMap<>();
        for (String name : names) {
            named.put(name, WHOLE);
        }
        return new Shape(named, null);
    }

    /** An object with any keys, whose values all have this shape. */
    public static Shape mapOf(Shape values) {
        return new Shape(Map.of(), values);
    }

    /** Also keeps a part of this field. */
    public Shape with(String name, Shape part) {
        return and(new Shape(Map.of(name, part), null));
    }

    /** Keeps what either keeps. A field that both name is kept whole. */
    public Shape and(Shape other) {
        Map<String, Shape> both = new HashMap<>(named);
        other.named.forEach((name, part) -> both.merge(name, part, (one, another) -> WHOLE));
        return new Shape(both, null);
    }

    /** Null if the field is skipped. */
    @Nullable
    Shape field(String name) {
        if (hashBits == 0) {
            return this == WHOLE ? WHOLE : others;
        }
        return (hashBits & hashBit(name)) == 0 ? null : named.get(name);
    }

    /** The size of a hash table that seldom has to grow for such an object. */
    int tableSize() {
        return Math.max(4, Math.min(32, 2 * named.size()));
    }

    private static long hashBit(String name) {
        return 1L << (name.hashCode() & 63);
    }
}
