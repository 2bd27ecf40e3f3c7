package dev.muster.serial;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/**
 * A stored value that has not been decoded, with its layout. A migration can decode it twice: into today's type, and
 * into a helper type that has the removed fields.
 */
public final class RawValue {
    private final Layout layout;
    private final byte[] bytes;

    private RawValue(Layout layout, byte[] bytes) {
        this.layout = layout;
        this.bytes = bytes;
    }

    public static <T> RawValue of(Class<T> type, T value) {
        return new RawValue(Layout.of(type), new ValuePacker<>(type).pack(value));
    }

    /** The serializer with which to register a restored state of such values. It adopts the layout that was stored. */
    public static TypeSerializer<RawValue> serializer() {
        return new CompactSerializer<>(RawValue.class, new Layout(Layout.Kind.STRUCTURE, List.of(), List.of()));
    }

    /** Gives a function that reads the fields that a type has, and skips the others. */
    public static <T> Function<RawValue, T> reader(Class<T> type) {
        FormerNames former = FormerNames.load();
        BiFunction<Class<?>, String, String> known = (owner, stored) -> {
            String name = former.member(owner, stored);
            return Layout.of(owner).names().contains(name) ? name : FormerNames.DROPPED;
        };
        IdentityHashMap<Layout, ValuePacker<T>> packers = new IdentityHashMap<>();
        return value -> packers.computeIfAbsent(
                        value.layout, stored -> new ValuePacker<>(type, stored.bind(type, known)))
                .unpack(value.bytes);
    }

    /** The layout and the value, for a field that holds a value of any type. */
    public byte[] toBytes() {
        DataOutputSerializer out = new DataOutputSerializer(2 * bytes.length);
        try {
            layout.write(out);
            out.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.getCopyOfBuffer();
    }

    public static RawValue fromBytes(byte[] both) {
        DataInputDeserializer in = new DataInputDeserializer(both);
        try {
            return new RawValue(Layout.read(in), Arrays.copyOfRange(both, in.getPosition(), both.length));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static RawValue read(Layout layout, Bytes in) {
        int start = in.at;
        layout.skip(in);
        return new RawValue(layout, Arrays.copyOfRange(in.array, start, in.at));
    }

    void write(Bytes out) {
        out.append(bytes);
    }
}
