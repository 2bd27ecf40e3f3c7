package dev.muster.serial;

import java.util.AbstractMap;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * An immutable map of strings that stays in its stored form until an entry is read. Until then it is written by copying
 * and compared by its bytes, and the collector sees one array. Nomad resends a node's attributes with nearly every
 * allocation, and mostly they are only shipped and found unchanged.
 */
public final class PackedMap extends AbstractMap<String, String> {
    private final byte[] bytes;
    private volatile @Nullable Map<String, String> unpacked;

    private PackedMap(byte[] bytes) {
        this.bytes = bytes;
    }

    /** It takes a sorted map, so that equal maps have equal bytes. */
    public static Map<String, String> of(SortedMap<String, String> entries) {
        Bytes out = new Bytes(new byte[64 * entries.size()]);
        out.writeUnsigned(entries.size());
        entries.forEach((key, value) -> {
            out.writeString(key);
            out.writeString(value);
        });
        return new PackedMap(Arrays.copyOf(out.array, out.at));
    }

    static PackedMap read(Bytes in) {
        int start = in.at;
        for (long strings = 2 * in.readUnsigned(); strings > 0; strings--) {
            in.skipString();
        }
        return new PackedMap(Arrays.copyOfRange(in.array, start, in.at));
    }

    void write(Bytes out) {
        out.append(bytes);
    }

    private Map<String, String> unpacked() {
        Map<String, String> map = unpacked;
        if (map == null) {
            Bytes in = new Bytes(bytes);
            int size = (int) in.readUnsigned();
            map = new HashMap<>(size * 4 / 3 + 1);
            for (int i = 0; i < size; i++) {
                map.put(in.readString(), in.readString());
            }
            unpacked = map;
        }
        return map;
    }

    @Override
    public @Nullable String get(Object key) {
        return unpacked().get(key);
    }

    @Override
    public boolean containsKey(Object key) {
        return unpacked().containsKey(key);
    }

    @Override
    public Set<Entry<String, String>> entrySet() {
        return Collections.unmodifiableMap(unpacked()).entrySet();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return (other instanceof PackedMap packed && Arrays.equals(bytes, packed.bytes)) || super.equals(other);
    }

    @Override
    public int hashCode() {
        return unpacked().hashCode();
    }
}
