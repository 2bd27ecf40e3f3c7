package dev.muster.serial;

import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.BasicTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;

/** A record, or a class with public fields, that Flink stores and ships through the {@link CompactSerializer}. */
public final class CompactType<T> extends TypeInformation<T> {
    private static final long serialVersionUID = 1L;

    private final Class<T> type;
    private final Layout layout;

    private CompactType(Class<T> type, Layout layout) {
        this.type = type;
        this.layout = layout;
    }

    /** The type information of any class that Muster stores or ships. A number gets Flink's own. */
    public static <T> TypeInformation<T> of(Class<T> type) {
        TypeInformation<T> basic = type == String.class ? null : BasicTypeInfo.getInfoFor(type);
        return basic != null ? basic : new CompactType<>(type, Layout.of(type));
    }

    @Override
    public TypeSerializer<T> createSerializer(SerializerConfig config) {
        return new CompactSerializer<>(type, layout);
    }

    @Override
    public Class<T> getTypeClass() {
        return type;
    }

    @Override
    public boolean isBasicType() {
        return false;
    }

    @Override
    public boolean isTupleType() {
        return false;
    }

    @Override
    public boolean isKeyType() {
        return false;
    }

    @Override
    public int getArity() {
        return 1;
    }

    @Override
    public int getTotalFields() {
        return 1;
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof CompactType;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof CompactType<?> compact && type == compact.type;
    }

    @Override
    public int hashCode() {
        return type.hashCode();
    }

    @Override
    public String toString() {
        return "Compact<" + type.getName() + ">";
    }
}
