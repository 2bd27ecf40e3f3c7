package dev.muster.serial;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Writes a record or a class as one bit for each field, and then the fields whose bit is set: those that are not null,
 * zero or false. A field that an older layout lacks keeps its initial value in a class. In a record it is null, zero or
 * false, or empty if it is a list or map that is not {@code @Nullable}.
 */
final class StructureCodec {
    private final boolean isRecord;
    private final Constructor<?> constructor;
    /** The constructor arguments of a record with no field stored. */
    private final @Nullable Object[] blanks;

    private final Layout layout;

    /** By position in the layout; null for a field that the type has dropped. */
    private final @Nullable Part[] parts;

    /**
     * @param position its place in the layout
     * @param argument its place among a record's components
     */
    private record Part(Field field, Codec codec, @Nullable Object blank, int position, int argument) {
        @SuppressWarnings("UnusedMethod") // It is called through a method handle.
        void write(@Nullable Object value, Bytes out, int bits) {
            if (value != null && (blank == null || !blank.equals(value))) {
                out.set(bits, position);
                codec.write(value, out);
            }
        }
    }

    static Codec of(Class<?> type, Layout layout) {
        try {
            StructureCodec structure = new StructureCodec(type, layout);
            MethodHandle fields = structure.fieldWriter();
            int bitsLength = Bytes.bitmapLength(structure.parts.length);
            return new Codec(
                    (value, out) -> write(fields, bitsLength, value, out),
                    structure::read,
                    type.isRecord()
                            && Arrays.stream(structure.parts).allMatch(part -> part == null || part.codec.immutable()));
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(type.getName() + " cannot hold its stored form", e);
        }
    }

    private StructureCodec(Class<?> type, Layout layout) throws ReflectiveOperationException {
        this.layout = layout;
        isRecord = type.isRecord();
        List<RecordComponent> components = isRecord ? List.of(type.getRecordComponents()) : List.of();
        List<String> arguments =
                components.stream().map(RecordComponent::getName).toList();
        blanks = components.stream()
                .map(component ->
                        layout.names().contains(component.getName()) ? blank(component.getType()) : added(component))
                .toArray();
        constructor = type.getDeclaredConstructor(
                components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
        constructor.setAccessible(true);
        parts = new Part[layout.names().size()];
        for (int i = 0; i < parts.length; i++) {
            if (layout.names().get(i).equals(FormerNames.DROPPED)) {
                continue;
            }
            Field field = type.getDeclaredField(layout.names().get(i));
            field.setAccessible(true);
            Codec codec = Codec.ofField(field.getGenericType(), layout.parts().get(i), !isRecord);
            parts[i] = new Part(field, codec, blank(field.getType()), i, arguments.indexOf(field.getName()));
        }
    }

    private static @Nullable Object added(RecordComponent component) {
        Class<?> type = component.getType();
        if (component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
            return null;
        }
        return type == List.class ? List.of() : type == Map.class ? Map.of() : blank(type);
    }

    private static @Nullable Object blank(Class<?> type) {
        return Array.get(Array.newInstance(type, 1), 0);
    }

    /**
     * One handle that calls {@link Part#write} for each field in turn. The JIT compiler turns it into code like that
     * written by hand for the type, where a loop over reflection would decide everything anew for each field.
     */
    private MethodHandle fieldWriter() throws ReflectiveOperationException {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodType signature = MethodType.methodType(void.class, Object.class, Bytes.class, int.class);
        MethodHandle writePart = lookup.findVirtual(Part.class, "write", signature);
        MethodHandle all = MethodHandles.empty(signature);
        for (Part part : parts) {
            if (part == null) {
                continue;
            }
            MethodHandle getter = lookup.unreflectGetter(part.field).asType(MethodType.genericMethodType(1));
            all = MethodHandles.foldArguments(MethodHandles.filterArguments(writePart.bindTo(part), 0, getter), all);
        }
        return all;
    }

    private static void write(MethodHandle fields, int bitsLength, Object structure, Bytes out) {
        int bits = out.at;
        out.makeRoom(bitsLength);
        for (int i = 0; i < bitsLength; i++) {
            out.array[out.at++] = 0;
        }
        try {
            fields.invokeExact(structure, out, bits);
        } catch (Throwable e) {
            ExceptionUtils.rethrow(e);
        }
    }

    private Object read(Bytes in) {
        int bits = in.at;
        in.at += Bytes.bitmapLength(parts.length);
        try {
            return isRecord ? readRecord(in, bits) : readClass(in, bits);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Could not make a " + constructor.getName(), e);
        }
    }

    private Object readRecord(Bytes in, int bits) throws ReflectiveOperationException {
        @Nullable Object[] arguments = blanks.clone();
        for (int i = 0; i < parts.length; i++) {
            Part part = parts[i];
            if (part == null) {
                skip(i, in, bits);
            } else if (in.isSet(bits, i)) {
                arguments[part.argument] = part.codec.read(in);
            }
        }
        return constructor.newInstance(arguments);
    }

    private Object readClass(Bytes in, int bits) throws ReflectiveOperationException {
        Object structure = constructor.newInstance();
        for (int i = 0; i < parts.length; i++) {
            Part part = parts[i];
            if (part == null) {
                skip(i, in, bits);
            } else {
                part.field.set(structure, in.isSet(bits, i) ? part.codec.read(in) : part.blank);
            }
        }
        return structure;
    }

    private void skip(int position, Bytes in, int bits) {
        if (in.isSet(bits, position)) {
            layout.parts().get(position).skip(in);
        }
    }
}
