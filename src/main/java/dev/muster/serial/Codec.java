package dev.muster.serial;

import dev.muster.state.SmallMap;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Writes and reads the values of a type in a layout, which may be an older one of that type.
 *
 * <p>It is a record because the JIT compiler takes a record's fields for constants, and so inlines the functions.
 *
 * @param immutable whether a value can be shared in place of a copy. A record's lists, maps and arrays are never changed
 */
record Codec(BiConsumer<Object, Bytes> writer, Function<Bytes, Object> reader, boolean immutable) {
    private static final int SMALL_MAP = 16;

    /** A cache by type and layout. Flink duplicates serializers at every checkpoint, and a codec is slow to build. */
    private static final ClassValue<Map<Layout, Codec>> KNOWN = new ClassValue<>() {
        @Override
        protected Map<Layout, Codec> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };

    static Codec of(Class<?> type, Layout layout) {
        return KNOWN.get(type).computeIfAbsent(layout, unused -> create(type, layout));
    }

    /** @param mutable whether a list or map must be mutable: it is in a field of a class, and immutable in a record */
    static Codec ofField(Type type, Layout layout, boolean mutable) {
        if (!(type instanceof ParameterizedType generic)) {
            return of((Class<?>) type, layout);
        }
        Type[] arguments = generic.getActualTypeArguments();
        Codec first = ofField(arguments[0], layout.parts().get(0), mutable);
        return layout.kind() == Layout.Kind.LIST
                ? list(first, mutable)
                : map(first, ofField(arguments[1], layout.parts().get(1), mutable), mutable);
    }

    void write(Object value, Bytes out) {
        writer.accept(value, out);
    }

    Object read(Bytes in) {
        return reader.apply(in);
    }

    private static Codec create(Class<?> type, Layout layout) {
        if (type == RawValue.class) {
            return scalar((value, out) -> ((RawValue) value).write(out), in -> RawValue.read(layout, in));
        }
        return switch (layout.kind()) {
            case BOOLEAN ->
                scalar((value, out) -> out.writeUnsigned((Boolean) value ? 1 : 0), in -> in.readUnsigned() != 0);
            case INT -> scalar((value, out) -> out.writeSigned((Integer) value), in -> (int) in.readSigned());
            case LONG -> scalar((value, out) -> out.writeSigned((Long) value), Bytes::readSigned);
            case DOUBLE ->
                scalar(
                        (value, out) -> out.writeUnsigned(Double.doubleToLongBits((Double) value)),
                        in -> Double.longBitsToDouble(in.readUnsigned()));
            case STRING -> scalar((value, out) -> out.writeString((String) value), Bytes::readString);
            case BYTES -> scalar((value, out) -> out.writeArray((byte[]) value), Bytes::readArray);
            case INSTANT ->
                scalar(Codec::writeInstant, in -> Instant.ofEpochSecond(in.readSigned(), in.readUnsigned()));
            case ENUM -> constants(Layout.constants(type), layout.names());
            case STRUCTURE -> StructureCodec.of(type, layout);
            case LIST, MAP -> throw new IllegalArgumentException(type.getName() + " lacks its type arguments");
        };
    }

    private static Codec scalar(BiConsumer<Object, Bytes> writer, Function<Bytes, Object> reader) {
        return new Codec(writer, reader, true);
    }

    private static void writeInstant(Object value, Bytes out) {
        Instant time = (Instant) value;
        out.writeSigned(time.getEpochSecond());
        out.writeUnsigned(time.getNano());
    }

    @SuppressWarnings("EnumOrdinal") // An ordinal only finds the constant's place in the layout, which goes by name.
    private static Codec constants(List<Enum<?>> current, List<String> stored) {
        int[] positions = current.stream()
                .mapToInt(constant -> stored.indexOf(constant.name()))
                .toArray();
        Enum<?>[] constants = stored.stream()
                .map(name -> current.stream()
                        .filter(constant -> constant.name().equals(name))
                        .findAny()
                        .orElse(null))
                .toArray(Enum<?>[]::new);
        return scalar(
                (value, out) -> out.writeUnsigned(positions[((Enum<?>) value).ordinal()]),
                in -> constants[(int) in.readUnsigned()]);
    }

    private static Codec list(Codec items, boolean mutable) {
        return new Codec(
                (value, out) -> {
                    List<?> list = (List<?>) value;
                    int size = list.size();
                    out.writeUnsigned(size);
                    for (int i = 0; i < size; i++) {
                        items.write(list.get(i), out);
                    }
                },
                in -> {
                    int size = (int) in.readUnsigned();
                    List<Object> list = size == 0 && !mutable ? List.of() : new ArrayList<>(size);
                    for (int i = 0; i < size; i++) {
                        list.add(items.read(in));
                    }
                    return list;
                },
                items.immutable);
    }

    private static Codec map(Codec keys, Codec values, boolean mutable) {
        return new Codec(
                (value, out) -> {
                    Map<?, ?> map = (Map<?, ?>) value;
                    int size = map.size();
                    out.writeUnsigned(size);
                    if (size > 0) {
                        map.forEach((key, each) -> {
                            keys.write(key, out);
                            values.write(each, out);
                        });
                    }
                },
                in -> {
                    int size = (int) in.readUnsigned();
                    if (size == 0 && !mutable) {
                        return Map.of();
                    }
                    Map<Object, Object> map =
                            mutable && size <= SMALL_MAP ? new SmallMap<>() : new HashMap<>(size * 4 / 3 + 1);
                    for (int i = 0; i < size; i++) {
                        map.put(keys.read(in), values.read(in));
                    }
                    return map;
                },
                keys.immutable && values.immutable);
    }
}
