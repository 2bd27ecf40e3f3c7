package dev.muster.serial;

import java.util.Arrays;
import org.apache.flink.api.common.typeutils.TypeSerializer;

/** Turns the values of a type into their stored bytes and back. It packs in one buffer, so only one thread may do that. */
public final class ValuePacker<T> {
    /** A buffer that has grown beyond this is dropped, so that one large value does not hold memory for ever. */
    private static final int KEPT_BYTES = 1 << 20;

    private final Class<T> type;
    private final Layout layout;
    private final Codec codec;
    private Bytes buffer = new Bytes();

    public ValuePacker(Class<T> type) {
        this(type, Layout.of(type));
    }

    ValuePacker(Class<T> type, Layout layout) {
        this.type = type;
        this.layout = layout;
        this.codec = Codec.of(type, layout);
    }

    public byte[] pack(T value) {
        Bytes packed = write(value);
        return Arrays.copyOf(packed.array, packed.at);
    }

    public T unpack(byte[] packed) {
        return type.cast(codec.read(new Bytes(packed)));
    }

    /**
     * The serializer of a state that holds what {@link #pack} gives. On the heap such a value is one object and not
     * dozens, so a checkpoint only copies it, and the garbage collector has nothing to follow.
     */
    public TypeSerializer<byte[]> serializer() {
        return new PackedSerializer<>(type, layout, layout);
    }

    /** Gives the buffer, which holds the value up to its position until the next call. */
    Bytes write(T value) {
        codec.write(value, emptyBuffer());
        return buffer;
    }

    Bytes emptyBuffer() {
        if (buffer.array.length > KEPT_BYTES) {
            buffer = new Bytes();
        }
        buffer.at = 0;
        return buffer;
    }
}
