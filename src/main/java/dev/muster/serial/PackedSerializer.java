package dev.muster.serial;

import java.io.IOException;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** Stores values that a {@link ValuePacker} has packed. In memory they always have their type's current layout. */
final class PackedSerializer<T> extends TypeSerializer<byte[]> {
    private static final long serialVersionUID = 1L;
    private static final BytePrimitiveArraySerializer ARRAYS = BytePrimitiveArraySerializer.INSTANCE;

    private final Class<T> type;
    private final Layout stored;
    private final Layout current;
    private final boolean outdated;

    /**
     * Converts between the {@code stored} layout, in the backend's bytes, and the {@code current} one, in memory. A
     * restored state keeps this serializer until it is registered, and RocksDB does not rewrite its bytes meanwhile, so
     * the snapshot must name {@code stored}.
     */
    PackedSerializer(Class<T> type, Layout stored, Layout current) {
        this.type = type;
        this.stored = stored;
        this.current = current;
        this.outdated = !stored.equals(current);
    }

    @Override
    public void serialize(byte[] value, DataOutputView target) throws IOException {
        ARRAYS.serialize(outdated ? convert(value, current, stored) : value, target);
    }

    @Override
    public byte[] deserialize(DataInputView source) throws IOException {
        byte[] value = ARRAYS.deserialize(source);
        return outdated ? convert(value, stored, current) : value;
    }

    private byte[] convert(byte[] value, Layout from, Layout to) {
        return new ValuePacker<>(type, to).pack(new ValuePacker<>(type, from).unpack(value));
    }

    @Override
    public byte[] deserialize(byte[] reuse, DataInputView source) throws IOException {
        return deserialize(source);
    }

    /** A packed value is never modified, so it needs no copy. */
    @Override
    public byte[] copy(byte[] value) {
        return value;
    }

    @Override
    public byte[] copy(byte[] value, byte[] reuse) {
        return value;
    }

    @Override
    public void copy(DataInputView source, DataOutputView target) throws IOException {
        ARRAYS.copy(source, target);
    }

    @Override
    public boolean isImmutableType() {
        return true;
    }

    @Override
    public TypeSerializer<byte[]> duplicate() {
        return this;
    }

    @Override
    public byte[] createInstance() {
        return ARRAYS.createInstance();
    }

    @Override
    public int getLength() {
        return -1;
    }

    @Override
    public TypeSerializerSnapshot<byte[]> snapshotConfiguration() {
        return new PackedSnapshot<>(new CompactSnapshot<>(type, stored));
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof PackedSerializer<?> serializer
                && type == serializer.type
                && stored.equals(serializer.stored)
                && current.equals(serializer.current);
    }

    @Override
    public int hashCode() {
        return type.hashCode();
    }
}
