package dev.muster.serial;

import static java.util.Objects.requireNonNull;

import dev.muster.state.SmallMap;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Writes and reads the values of a type in a layout, which may be an older one of that type. It is immutable. */
@SuppressWarnings("EnumOrdinal") // An ordinal only finds the constant's place in the layout, which goes by its name.
final class Codec {
    private static final int SMALL_MAP = 16;

    /** Codecs by type and layout. Flink duplicates serializers at every checkpoint, and a codec is slow to make. */
    private static final ClassValue<Map<Layout, Codec>> KNOWN = new ClassValue<>() {
        @Override
        protected Map<Layout, Codec> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };

    private final Layout.Kind kind;
    private final Codec[] parts;
    private final Enum<?>[] constants;
    private final int[] positions;
    private final @Nullable StructureCodec structure;

    /** Whether a list or map must be mutable: it is in a field of a class, and immutable in a record. */
    private final boolean mutable;

    Codec(Type type, Layout layout, boolean mutable) {
        this.kind = layout.kind();
        this.mutable = mutable;
        Type[] arguments = type instanceof ParameterizedType generic ? generic.getActualTypeArguments() : new Type[0];
        this.parts = new Codec[arguments.length];
        Arrays.setAll(parts, i -> new Codec(arguments[i], layout.parts().get(i), mutable));
        List<Enum<?>> current = kind == Layout.Kind.ENUM ? Layout.constants((Class<?>) type) : List.of();
        this.positions = current.stream()
                .mapToInt(constant -> layout.names().indexOf(constant.name()))
                .toArray();
        this.constants = current.stream()
                .filter(constant -> positions[constant.ordinal()] >= 0)
                .sorted(Comparator.comparingInt(constant -> positions[constant.ordinal()]))
                .toArray(Enum<?>[]::new);
        this.structure = kind == Layout.Kind.STRUCTURE ? new StructureCodec((Class<?>) type, layout) : null;
    }

    static Codec of(Class<?> type, Layout layout) {
        return KNOWN.get(type).computeIfAbsent(layout, unused -> new Codec(type, layout, false));
    }

    /** Whether a value can be shared in place of a copy. A record's lists, maps and arrays are never changed. */
    boolean immutable() {
        return structure != null ? structure.immutable() : Arrays.stream(parts).allMatch(Codec::immutable);
    }

    void write(Object value, Bytes out) {
        switch (kind) {
            case BOOLEAN -> out.writeUnsigned((Boolean) value ? 1 : 0);
            case INT -> out.writeSigned((Integer) value);
            case LONG -> out.writeSigned((Long) value);
            case DOUBLE -> out.writeUnsigned(Double.doubleToLongBits((Double) value));
            case STRING -> out.writeString((String) value);
            case BYTES -> out.writeArray((byte[]) value);
            case INSTANT -> {
                Instant time = (Instant) value;
                out.writeSigned(time.getEpochSecond());
                out.writeUnsigned(time.getNano());
            }
            case ENUM -> out.writeUnsigned(positions[((Enum<?>) value).ordinal()]);
            case LIST -> writeList((List<?>) value, out);
            case MAP -> writeMap((Map<?, ?>) value, out);
            case STRUCTURE -> requireNonNull(structure).write(value, out);
        }
    }

    Object read(Bytes in) {
        return switch (kind) {
            case BOOLEAN -> in.readUnsigned() != 0;
            case INT -> Integer.valueOf((int) in.readSigned());
            case LONG -> Long.valueOf(in.readSigned());
            case DOUBLE -> Double.valueOf(Double.longBitsToDouble(in.readUnsigned()));
            case STRING -> in.readString();
            case BYTES -> in.readArray();
            case INSTANT -> Instant.ofEpochSecond(in.readSigned(), in.readUnsigned());
            case ENUM -> constants[(int) in.readUnsigned()];
            case LIST -> readList(in);
            case MAP -> readMap(in);
            case STRUCTURE -> requireNonNull(structure).read(in);
        };
    }

    private void writeList(List<?> list, Bytes out) {
        out.writeUnsigned(list.size());
        for (int i = 0; i < list.size(); i++) {
            parts[0].write(list.get(i), out);
        }
    }

    private List<Object> readList(Bytes in) {
        int size = (int) in.readUnsigned();
        List<Object> list = size == 0 && !mutable ? List.of() : new ArrayList<>(size);
        for (int i = 0; i < size; i++) {
            list.add(parts[0].read(in));
        }
        return list;
    }

    private void writeMap(Map<?, ?> map, Bytes out) {
        out.writeUnsigned(map.size());
        map.forEach((key, value) -> {
            parts[0].write(key, out);
            parts[1].write(value, out);
        });
    }

    private Map<Object, Object> readMap(Bytes in) {
        int size = (int) in.readUnsigned();
        Map<Object, Object> map = mutable && size <= SMALL_MAP ? new SmallMap<>() : new HashMap<>(size * 4 / 3 + 1);
        for (int i = 0; i < size; i++) {
            map.put(parts[0].read(in), parts[1].read(in));
        }
        return map;
    }
}
