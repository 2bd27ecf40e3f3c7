package dev.muster.serial;

import java.io.IOException;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSchemaCompatibility;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** The snapshot of a {@link PackedSerializer}. Savepoints hold this class's name, so it must not change. */
public final class PackedSnapshot<T> implements TypeSerializerSnapshot<byte[]> {
    private final CompactSnapshot<T> values;

    /** For Flink, which then calls {@link #readSnapshot}. */
    public PackedSnapshot() {
        this(new CompactSnapshot<>());
    }

    PackedSnapshot(CompactSnapshot<T> values) {
        this.values = values;
    }

    @Override
    public int getCurrentVersion() {
        return values.getCurrentVersion();
    }

    @Override
    public void writeSnapshot(DataOutputView out) throws IOException {
        values.writeSnapshot(out);
    }

    @Override
    public void readSnapshot(int version, DataInputView in, ClassLoader classes) throws IOException {
        values.readSnapshot(version, in, classes);
    }

    @Override
    @SuppressWarnings(
            "unchecked") // A migration registers such a state for raw values, which are framed like packed ones.
    public TypeSerializer<byte[]> restoreSerializer() {
        if (values.type() == RawValue.class) {
            return (TypeSerializer<byte[]>) values.restoreSerializer();
        }
        return new PackedSerializer<>(values.type(), values.layout(), Layout.of(values.type()));
    }

    @Override
    public TypeSerializerSchemaCompatibility<byte[]> resolveSchemaCompatibility(TypeSerializerSnapshot<byte[]> stored) {
        return stored instanceof PackedSnapshot<?> old
                ? values.compatibility(old.values)
                : TypeSerializerSchemaCompatibility.incompatible();
    }
}
