package dev.muster.serial;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSchemaCompatibility;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/** A stored type's name and {@link Layout}. Savepoints hold this class's name, so it must not change. */
public final class CompactSnapshot<T> implements TypeSerializerSnapshot<T> {
    private static final int VERSION = 1;

    private @Nullable Class<T> type;
    private @Nullable Layout layout;

    /** For Flink, which then calls {@link #readSnapshot}. */
    public CompactSnapshot() {}

    CompactSnapshot(Class<T> type, Layout layout) {
        this.type = type;
        this.layout = layout;
    }

    @Override
    public int getCurrentVersion() {
        return VERSION;
    }

    @Override
    public void writeSnapshot(DataOutputView out) throws IOException {
        out.writeUTF(type().getName());
        layout().write(out);
    }

    @Override
    @SuppressWarnings("unchecked") // The stored name is that of T.
    public void readSnapshot(int version, DataInputView in, ClassLoader classes) throws IOException {
        if (version != VERSION) {
            throw new IOException("A later release of Muster stored this state (version " + version + ")");
        }
        FormerNames former = FormerNames.load();
        String name = in.readUTF();
        Layout stored = Layout.read(in);
        try {
            Class<?> moved = former.type(name);
            type = (Class<T>) (moved != null ? moved : Class.forName(name, false, classes));
            layout = type == RawValue.class ? stored : stored.bind(type, former::member);
        } catch (ClassNotFoundException | IllegalArgumentException e) {
            throw new IOException("A later release of Muster stored this state: " + e.getMessage(), e);
        }
    }

    @Override
    public TypeSerializer<T> restoreSerializer() {
        return new CompactSerializer<>(type(), layout());
    }

    @Override
    public TypeSerializerSchemaCompatibility<T> resolveSchemaCompatibility(TypeSerializerSnapshot<T> stored) {
        if (type == RawValue.class) {
            return TypeSerializerSchemaCompatibility.compatibleWithReconfiguredSerializer(stored.restoreSerializer());
        }
        return stored instanceof CompactSnapshot<T> old
                ? compatibility(old)
                : TypeSerializerSchemaCompatibility.incompatible();
    }

    Class<T> type() {
        return requireNonNull(type);
    }

    Layout layout() {
        return requireNonNull(layout);
    }

    <S> TypeSerializerSchemaCompatibility<S> compatibility(CompactSnapshot<?> old) {
        if (old.type != type) {
            return TypeSerializerSchemaCompatibility.incompatible();
        }
        return layout().equals(old.layout)
                ? TypeSerializerSchemaCompatibility.compatibleAsIs()
                : TypeSerializerSchemaCompatibility.compatibleAfterMigration();
    }
}
