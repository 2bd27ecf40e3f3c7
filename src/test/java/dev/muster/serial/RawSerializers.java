package dev.muster.serial;

import org.apache.flink.api.common.typeutils.TypeSerializer;

/** Writes state as a restore leaves that of an earlier release: raw, in a layout that today's types need not have. */
public final class RawSerializers {
    private RawSerializers() {}

    public static TypeSerializer<RawValue> inLayoutOf(Class<?> type) {
        return new CompactSerializer<>(RawValue.class, Layout.of(type));
    }
}
