package dev.muster.input;

import java.util.Arrays;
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

    /** By slot, which is a named field's place in {@link ProjectedFields}. */
    private final String[] names;

    private final Projection[] parts;

    /**
     * An open-addressing hash table of the slots, with -1 for none. It is asked for every field that is parsed or read,
     * and is so sparse that the first probe nearly always decides.
     */
    private final short[] table;

    private Projection(Map<String, Projection> named, @Nullable Projection others) {
        this.named = named;
        this.others = others;
        this.names = named.keySet().toArray(new String[0]);
        this.parts = named.values().toArray(new Projection[0]);
        this.table = new short[Integer.highestOneBit(16 * names.length + 1)];
        Arrays.fill(table, (short) -1);
        for (short slot = 0; slot < names.length; slot++) {
            table[probe(names[slot])] = slot;
        }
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
        int slot = slot(name);
        return slot < 0 ? everyField() : parts[slot];
    }

    /** The projection of each field of an object that has any keys; null if this one names the fields. */
    @Nullable
    Projection everyField() {
        return this == WHOLE ? WHOLE : others;
    }

    /** The slot of a named field, or -1. */
    int slot(String name) {
        return table[probe(name)];
    }

    private int probe(String name) {
        int at = name.hashCode() & (table.length - 1);
        while (table[at] >= 0 && !names[table[at]].equals(name)) {
            at = (at + 1) & (table.length - 1);
        }
        return at;
    }

    int slots() {
        return names.length;
    }

    String name(int slot) {
        return names[slot];
    }

    Projection part(int slot) {
        return parts[slot];
    }
}
