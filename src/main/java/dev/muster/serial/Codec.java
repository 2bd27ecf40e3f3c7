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

/** Writes and reads the values of a type in a layout, which may be an older one of that type. */
public abstract class Codec {
    /** A cache by type and layout. Flink duplicates serializers at every checkpoint, and a codec is slow to build. */
    private static final ClassValue<Map<Layout, Codec>> KNOWN = new ClassValue<>() {
        @Override
        protected Map<Layout, Codec> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };

    private final boolean immutable;

    Codec(boolean immutable) {
        this.immutable = immutable;
    }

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
                ? new ListCodec(first, mutable)
                : new MapCodec(first, ofField(arguments[1], layout.parts().get(1), mutable), mutable);
    }

    private static Codec create(Class<?> type, Layout layout) {
        if (type == RawValue.class) {
            return new RawCodec(layout);
        }
        return switch (layout.kind()) {
            case BOOLEAN, INT, LONG, DOUBLE, STRING, BYTES, INSTANT -> new ScalarCodec(layout.kind());
            case ENUM -> new EnumCodec(Layout.constants(type), layout.names());
            case STRUCTURE -> CodecGenerator.generate(type, layout);
            case LIST, MAP -> throw new IllegalArgumentException(type.getName() + " lacks its type arguments");
        };
    }

    protected abstract void write(Object value, Bytes out);

    protected abstract Object read(Bytes in);

    /** Whether a value can be shared in place of a copy. A record's lists, maps and arrays are never changed. */
    final boolean immutable() {
        return immutable;
    }

    private static final class ScalarCodec extends Codec {
        private final Layout.Kind kind;

        ScalarCodec(Layout.Kind kind) {
            super(true);
            this.kind = kind;
        }

        @Override
        protected void write(Object value, Bytes out) {
            switch (kind) {
                case STRING -> out.writeString((String) value);
                case BOOLEAN -> out.writeUnsigned((Boolean) value ? 1 : 0);
                case INT -> out.writeSigned((Integer) value);
                case LONG -> out.writeSigned((Long) value);
                case DOUBLE -> out.writeUnsigned(Double.doubleToLongBits((Double) value));
                case BYTES -> out.writeArray((byte[]) value);
                case INSTANT -> {
                    Instant time = (Instant) value;
                    out.writeSigned(time.getEpochSecond());
                    out.writeUnsigned(time.getNano());
                }
                case ENUM, LIST, MAP, STRUCTURE -> throw new IllegalStateException(kind + " is no scalar");
            }
        }

        @Override
        protected Object read(Bytes in) {
            return switch (kind) {
                case STRING -> in.readString();
                case BOOLEAN -> in.readUnsigned() != 0;
                case INT -> (int) in.readSigned();
                case LONG -> in.readSigned();
                case DOUBLE -> Double.longBitsToDouble(in.readUnsigned());
                case BYTES -> in.readArray();
                case INSTANT -> Instant.ofEpochSecond(in.readSigned(), in.readUnsigned());
                case ENUM, LIST, MAP, STRUCTURE -> throw new IllegalStateException(kind + " is no scalar");
            };
        }
    }

    private static final class RawCodec extends Codec {
        private final Layout layout;

        RawCodec(Layout layout) {
            super(true);
            this.layout = layout;
        }

        @Override
        protected void write(Object value, Bytes out) {
            ((RawValue) value).write(out);
        }

        @Override
        protected Object read(Bytes in) {
            return RawValue.read(layout, in);
        }
    }

    private static final class EnumCodec extends Codec {
        private final int[] positions;
        private final Enum<?>[] constants;

        EnumCodec(List<Enum<?>> current, List<String> stored) {
            super(true);
            positions = current.stream()
                    .mapToInt(constant -> stored.indexOf(constant.name()))
                    .toArray();
            constants = stored.stream()
                    .map(name -> current.stream()
                            .filter(constant -> constant.name().equals(name))
                            .findAny()
                            .orElse(null))
                    .toArray(Enum<?>[]::new);
        }

        @Override
        @SuppressWarnings(
                "EnumOrdinal") // An ordinal only finds the constant's place in the layout, which goes by name.
        protected void write(Object value, Bytes out) {
            out.writeUnsigned(positions[((Enum<?>) value).ordinal()]);
        }

        @Override
        protected Object read(Bytes in) {
            return constants[(int) in.readUnsigned()];
        }
    }

    private static final class ListCodec extends Codec {
        private final Codec items;
        private final boolean mutable;

        ListCodec(Codec items, boolean mutable) {
            super(items.immutable);
            this.items = items;
            this.mutable = mutable;
        }

        @Override
        protected void write(Object value, Bytes out) {
            List<?> list = (List<?>) value;
            int size = list.size();
            out.writeUnsigned(size);
            for (int i = 0; i < size; i++) {
                items.write(list.get(i), out);
            }
        }

        @Override
        protected Object read(Bytes in) {
            int size = (int) in.readUnsigned();
            List<Object> list = size == 0 && !mutable ? List.of() : new ArrayList<>(size);
            for (int i = 0; i < size; i++) {
                list.add(items.read(in));
            }
            return list;
        }
    }

    private static final class MapCodec extends Codec {
        private static final int SMALL = 16;

        private final Codec keys;
        private final Codec values;
        private final boolean mutable;

        MapCodec(Codec keys, Codec values, boolean mutable) {
            super(keys.immutable && values.immutable);
            this.keys = keys;
            this.values = values;
            this.mutable = mutable;
        }

        @Override
        protected void write(Object value, Bytes out) {
            if (value instanceof PackedMap packed) {
                packed.write(out);
                return;
            }
            Map<?, ?> map = (Map<?, ?>) value;
            int size = map.size();
            out.writeUnsigned(size);
            if (size > 0) {
                map.forEach((key, each) -> {
                    keys.write(key, out);
                    values.write(each, out);
                });
            }
        }

        @Override
        protected Object read(Bytes in) {
            int start = in.at;
            int size = (int) in.readUnsigned();
            if (size == 0 && !mutable) {
                return Map.of();
            }
            if (size > SMALL && !mutable && isString(keys) && isString(values)) {
                in.at = start;
                return PackedMap.read(in);
            }
            Map<Object, Object> map = mutable && size <= SMALL ? new SmallMap<>() : new HashMap<>(size * 4 / 3 + 1);
            for (int i = 0; i < size; i++) {
                map.put(keys.read(in), values.read(in));
            }
            return map;
        }

        private static boolean isString(Codec codec) {
            return codec instanceof ScalarCodec scalar && scalar.kind == Layout.Kind.STRING;
        }
    }
}
