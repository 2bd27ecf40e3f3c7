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
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * The order and kinds of a type's stored fields. Every savepoint holds the layouts it was written with, so a later release
 * can read it into types that have changed.
 *
 * @param names a structure's fields or an enum's constants, in their stored order
 * @param parts the layouts of those fields, of a list's items, or of a map's keys and values
 */
record Layout(Kind kind, List<String> names, List<Layout> parts) implements Serializable {
    /** Savepoints hold these constants' names, so they must not change. */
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

    /**
     * Maps the names in this stored layout to those that the type has today.
     *
     * @param rename gives today's name for a stored field or constant of a type, or {@link FormerNames#DROPPED}
     * @throws IllegalArgumentException if the type lacks one of those, or has it with another kind
     */
    Layout bind(Type type, BiFunction<Class<?>, String, String> rename) {
        Layout current = of(type);
        if (kind != current.kind) {
            throw new IllegalArgumentException("it has a " + kind + " in place of " + type.getTypeName());
        }
        List<String> renamed =
                names.stream().map(name -> rename.apply((Class<?>) type, name)).toList();
        for (String name : renamed) {
            if (!name.equals(FormerNames.DROPPED) && !current.names.contains(name)) {
                throw new IllegalArgumentException("it has " + type.getTypeName() + "." + name);
            }
        }
        List<Layout> bound = new ArrayList<>(parts);
        for (int i = 0; i < bound.size(); i++) {
            if (type instanceof ParameterizedType generic) {
                bound.set(i, parts.get(i).bind(generic.getActualTypeArguments()[i], rename));
            } else if (!renamed.get(i).equals(FormerNames.DROPPED)) {
                Field field = fields((Class<?>) type).get(current.names.indexOf(renamed.get(i)));
                bound.set(i, parts.get(i).bind(field.getGenericType(), rename));
            }
        }
        return new Layout(kind, renamed, List.copyOf(bound));
    }

    /** Moves past one value without decoding it. */
    void skip(Bytes in) {
        switch (kind) {
            case BOOLEAN, INT, LONG, DOUBLE, ENUM -> in.readUnsigned();
            case STRING -> in.skipString();
            case BYTES -> in.readArray();
            case INSTANT -> {
                in.readSigned();
                in.readUnsigned();
            }
            case LIST, MAP -> {
                for (long left = in.readUnsigned(); left > 0; left--) {
                    parts.forEach(part -> part.skip(in));
                }
            }
            case STRUCTURE -> {
                int bits = in.at;
                in.at += Bytes.bitmapLength(parts.size());
                IntStream.range(0, parts.size())
                        .filter(i -> in.isSet(bits, i))
                        .forEach(i -> parts.get(i).skip(in));
            }
        }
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
