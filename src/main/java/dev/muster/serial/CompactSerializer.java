package dev.muster.serial;

import java.io.IOException;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/** Serializes a value in its {@link Layout}, as one length-prefixed byte array. */
final class CompactSerializer<T> extends TypeSerializer<T> {
    private static final long serialVersionUID = 1L;

    private final Class<T> type;
    private final Layout layout;
    private final boolean immutable;
    private transient @Nullable ValuePacker<T> packer;

    CompactSerializer(Class<T> type, Layout layout) {
        this.type = type;
        this.layout = layout;
        this.immutable = Codec.of(type, layout).immutable();
    }

    @Override
    public void serialize(T value, DataOutputView target) throws IOException {
        writeFrame(packer().write(value), target);
    }

    @Override
    public T deserialize(DataInputView source) throws IOException {
        return packer().unpack(readFrame(source).array);
    }

    @Override
    public T deserialize(T reuse, DataInputView source) throws IOException {
        return deserialize(source);
    }

    @Override
    public T copy(T value) {
        return immutable ? value : packer().unpack(packer().write(value).array);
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
        Bytes frame = packer().emptyBuffer();
        frame.makeRoom(length);
        source.readFully(frame.array, 0, length);
        frame.at = length;
        return frame;
    }

    private ValuePacker<T> packer() {
        if (packer == null) {
            packer = new ValuePacker<>(type, layout);
        }
        return packer;
    }

    @Override
    public boolean isImmutableType() {
        return immutable;
    }

    @Override
    public TypeSerializer<T> duplicate() {
        return new CompactSerializer<>(type, layout);
    }

    /** A value with no field set. */
    @Override
    public T createInstance() {
        return packer().unpack(new Bytes().array);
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
