package dev.muster.serial;

import java.io.IOException;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/** Writes a value into an array of its own, and hands that to Flink in one piece, after its length. */
final class CompactSerializer<T> extends TypeSerializer<T> {
    private static final long serialVersionUID = 1L;

    /** An array that one large value has stretched beyond this is not kept. */
    private static final int KEPT_BYTES = 1 << 20;

    private final Class<T> type;
    private final Layout layout;
    private final boolean immutable;
    private transient @Nullable Codec codec;
    private transient @Nullable Bytes bytes;

    CompactSerializer(Class<T> type, Layout layout) {
        this(type, layout, new Codec(type, layout, false));
    }

    private CompactSerializer(Class<T> type, Layout layout, Codec codec) {
        this.type = type;
        this.layout = layout;
        this.codec = codec;
        this.immutable = codec.immutable();
    }

    @Override
    public void serialize(T value, DataOutputView target) throws IOException {
        writeFrame(encode(value), target);
    }

    @Override
    public T deserialize(DataInputView source) throws IOException {
        return decode(readFrame(source));
    }

    @Override
    public T deserialize(T reuse, DataInputView source) throws IOException {
        return deserialize(source);
    }

    @Override
    public T copy(T value) {
        return immutable ? value : decode(encode(value));
    }

    @Override
    public T copy(T value, T reuse) {
        return copy(value);
    }

    @Override
    public void copy(DataInputView source, DataOutputView target) throws IOException {
        writeFrame(readFrame(source), target);
    }

    private static void writeFrame(Bytes frame, DataOutputView target) throws IOException {
        target.writeInt(frame.at);
        target.write(frame.array, 0, frame.at);
    }

    private Bytes readFrame(DataInputView source) throws IOException {
        int length = source.readInt();
        Bytes frame = emptyBytes();
        frame.makeRoom(length);
        source.readFully(frame.array, 0, length);
        frame.at = length;
        return frame;
    }

    private Bytes encode(T value) {
        Bytes frame = emptyBytes();
        codec().write(value, frame);
        return frame;
    }

    private T decode(Bytes frame) {
        frame.at = 0;
        return type.cast(codec().read(frame));
    }

    private Bytes emptyBytes() {
        if (bytes == null || bytes.array.length > KEPT_BYTES) {
            bytes = new Bytes();
        }
        bytes.at = 0;
        return bytes;
    }

    private Codec codec() {
        if (codec == null) {
            codec = new Codec(type, layout, false);
        }
        return codec;
    }

    @Override
    public boolean isImmutableType() {
        return immutable;
    }

    @Override
    public TypeSerializer<T> duplicate() {
        return new CompactSerializer<>(type, layout, codec());
    }

    /** A value with no field set. */
    @Override
    public T createInstance() {
        return decode(new Bytes());
    }

    @Override
    public int getLength() {
        return -1;
    }

    @Override
    public TypeSerializerSnapshot<T> snapshotConfiguration() {
        return new CompactSnapshot<>(type, layout);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof CompactSerializer<?> serializer
                && type == serializer.type
                && layout.equals(serializer.layout);
    }

    @Override
    public int hashCode() {
        return type.hashCode();
    }
}
