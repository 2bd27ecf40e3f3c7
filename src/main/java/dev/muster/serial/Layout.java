package dev.muster.serial;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The order and kinds of a type's stored fields. Every savepoint holds the layouts it was written with, so a later release can read it
 * into types that have grown.
 *
 * @param names a structure's fields in alphabetical order, or an enum's constants
 * @param parts the layouts of those fields, of a list's items, or of a map's keys and values
 */
record Layout(Kind kind, List<String> names, List<Layout> parts) implements Serializable {
    /** The names are stored. */
    enum Kind {
        BOOLEAN,
        INT,
        LONG,
        DOUBLE,
        STRING,
        BYTES,
        INSTANT,
        ENUM,
        LIST,
        MAP,
        /** A record, or a class with public fields and a constructor without arguments. */
        STRUCTURE
    }

    private static final Map<Class<?>, Kind> SCALARS = Map.ofEntries(
            Map.entry(boolean.class, Kind.BOOLEAN),
            Map.entry(Boolean.class, Kind.BOOLEAN),
            Map.entry(int.class, Kind.INT),
            Map.entry(Integer.class, Kind.INT),
            Map.entry(long.class, Kind.LONG),
            Map.entry(Long.class, Kind.LONG),
            Map.entry(double.class, Kind.DOUBLE),
            Map.entry(Double.class, Kind.DOUBLE),
            Map.entry(String.class, Kind.STRING),
            Map.entry(byte[].class, Kind.BYTES),
            Map.entry(Instant.class, Kind.INSTANT));

    /** @throws IllegalArgumentException if the type, or one in it, is of no known kind */
    static Layout of(Type type) {
        if (type instanceof ParameterizedType generic
                && (generic.getRawType() == List.class || generic.getRawType() == Map.class)) {
            return new Layout(
                    generic.getRawType() == List.class ? Kind.LIST : Kind.MAP,
                    List.of(),
                    Arrays.stream(generic.getActualTypeArguments())
                            .map(Layout::of)
                            .toList());
        }
        if (type instanceof Class<?> plain) {
            Kind scalar = SCALARS.get(plain);
            if (scalar != null) {
                return new Layout(scalar, List.of(), List.of());
            }
            if (plain.isEnum()) {
                return new Layout(
                        Kind.ENUM, constants(plain).stream().map(Enum::name).toList(), List.of());
            }
            List<Field> fields = fields(plain);
            if (plain.isRecord()
                    || (!fields.isEmpty()
                            && fields.stream().allMatch(field -> Modifier.isPublic(field.getModifiers())))) {
                return new Layout(
                        Kind.STRUCTURE,
                        fields.stream().map(Field::getName).toList(),
                        fields.stream().map(field -> of(field.getGenericType())).toList());
            }
        }
        throw new IllegalArgumentException("There is no stored form of " + type.getTypeName());
    }

    static List<Field> fields(Class<?> structure) {
        return Arrays.stream(structure.getDeclaredFields())
                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                .sorted(Comparator.comparing(Field::getName))
                .toList();
    }

    static List<Enum<?>> constants(Class<?> type) {
        return Arrays.stream(type.getEnumConstants())
                .<Enum<?>>map(constant -> (Enum<?>) constant)
                .toList();
    }

    /** Whether the other layout has at most gained fields and constants, so that every value of this one fits it. */
    boolean fits(Layout newer) {
        if (kind != newer.kind || !newer.names.containsAll(names)) {
            return false;
        }
        return IntStream.range(0, parts.size())
                .allMatch(i ->
                        parts.get(i).fits(newer.parts.get(names.isEmpty() ? i : newer.names.indexOf(names.get(i)))));
    }

    void write(DataOutput out) throws IOException {
        out.writeUTF(kind.name());
        out.writeInt(names.size());
        for (String name : names) {
            out.writeUTF(name);
        }
        out.writeInt(parts.size());
        for (Layout part : parts) {
            part.write(out);
        }
    }

    static Layout read(DataInput in) throws IOException {
        Kind kind = Kind.valueOf(in.readUTF());
        List<String> names = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            names.add(in.readUTF());
        }
        List<Layout> parts = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            parts.add(read(in));
        }
        return new Layout(kind, List.copyOf(names), List.copyOf(parts));
    }
}
