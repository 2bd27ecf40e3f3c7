package dev.muster.serial;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes a record or a class as one bit for each field, and then the fields whose bit is set: those that are not null,
 * zero or false. A field that an older layout lacks is null, zero or false in a record, and keeps its initial value in a class.
 */
final class StructureCodec {
    private final boolean isRecord;
    private final Constructor<?> constructor;

    /** The constructor arguments of a record with no field stored: null, zero or false. */
    private final @Nullable Object[] blanks;

    private final Part[] parts;

    /** @param argument its place among a record's components */
    private record Part(Field field, Codec codec, @Nullable Object blank, int argument) {
        @Nullable
        Object get(Object structure) {
            try {
                return field.get(structure);
            } catch (IllegalAccessException e) {
                throw new LinkageError("A field that was made accessible is not", e);
            }
        }
    }

    StructureCodec(Class<?> type, Layout layout) {
        isRecord = type.isRecord();
        List<RecordComponent> components = isRecord ? List.of(type.getRecordComponents()) : List.of();
        List<String> arguments =
                components.stream().map(RecordComponent::getName).toList();
        blanks =
                components.stream().map(component -> blank(component.getType())).toArray();
        parts = new Part[layout.names().size()];
        try {
            constructor = type.getDeclaredConstructor(
                    components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            for (int i = 0; i < parts.length; i++) {
                Field field = type.getDeclaredField(layout.names().get(i));
                field.setAccessible(true);
                parts[i] = new Part(
                        field,
                        new Codec(field.getGenericType(), layout.parts().get(i), !isRecord),
                        blank(field.getType()),
                        arguments.indexOf(field.getName()));
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(type.getName() + " cannot hold its stored form", e);
        }
    }

    private static @Nullable Object blank(Class<?> type) {
        return Array.get(Array.newInstance(type, 1), 0);
    }

    boolean immutable() {
        return isRecord && Arrays.stream(parts).allMatch(part -> part.codec.immutable());
    }

    void write(Object structure, Bytes out) {
        int bits = out.at;
        out.makeRoom(bitsLength());
        for (int i = 0; i < bitsLength(); i++) {
            out.array[out.at++] = 0;
        }
        for (int i = 0; i < parts.length; i++) {
            Part part = parts[i];
            Object value = part.get(structure);
            if (value != null && (part.blank == null || !part.blank.equals(value))) {
                out.array[bits + i / Byte.SIZE] |= (byte) (1 << (i % Byte.SIZE));
                part.codec.write(value, out);
            }
        }
    }

    Object read(Bytes in) {
        try {
            return construct(in);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Could not make a " + constructor.getName(), e);
        }
    }

    private Object construct(Bytes in) throws ReflectiveOperationException {
        int bits = in.at;
        in.at += bitsLength();
        if (isRecord) {
            @Nullable Object[] arguments = blanks.clone();
            for (int i = 0; i < parts.length; i++) {
                if (isSet(in, bits, i)) {
                    arguments[parts[i].argument] = parts[i].codec.read(in);
                }
            }
            return constructor.newInstance(arguments);
        }
        Object structure = constructor.newInstance();
        for (int i = 0; i < parts.length; i++) {
            parts[i].field.set(structure, isSet(in, bits, i) ? parts[i].codec.read(in) : parts[i].blank);
        }
        return structure;
    }

    private int bitsLength() {
        return (parts.length + Byte.SIZE - 1) / Byte.SIZE;
    }

    private static boolean isSet(Bytes in, int bits, int field) {
        return (in.array[bits + field / Byte.SIZE] & (1 << (field % Byte.SIZE))) != 0;
    }
}
