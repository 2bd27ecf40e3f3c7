package dev.muster.output;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * Writes rows as {@link Json#write} does, straight into a reused array. Output is several times the size of the input,
 * and through Jackson's mapper it cost more than all the rules.
 */
final class JsonBuffer {
    private static final int MAX_NUMBER_LENGTH = 20;

    /** A record's component, with its name quoted and followed by a colon. */
    @SuppressWarnings("ArrayRecordComponent") // It never leaves this class.
    private record Property(byte[] name, Field field) {}

    private static final ClassValue<Property[]> PROPERTIES = new ClassValue<>() {
        @Override
        protected Property[] computeValue(Class<?> type) {
            return Arrays.stream(type.getRecordComponents())
                    .map(component -> property(type, component.getName()))
                    .toArray(Property[]::new);
        }
    };

    private final Timestamps timestamps = new Timestamps();
    private byte[] bytes = new byte[1024];
    private int size;

    private static Property property(Class<?> type, String name) {
        try {
            Field field = type.getDeclaredField(name);
            field.setAccessible(true);
            return new Property((Json.write(name) + ":").getBytes(StandardCharsets.UTF_8), field);
        } catch (NoSuchFieldException e) {
            throw new LinkageError("A record lacks the field of a component", e);
        }
    }

    /** What has been written, up to {@link #size}. */
    byte[] array() {
        return bytes;
    }

    int size() {
        return size;
    }

    void clear() {
        size = 0;
    }

    void raw(byte[] json) {
        makeRoom(json.length);
        System.arraycopy(json, 0, bytes, size, json.length);
        size += json.length;
    }

    void value(Object value) {
        if (value instanceof String text) {
            string(text);
        } else if (value instanceof Integer whole) {
            number(whole);
        } else if (value instanceof Boolean truth) {
            ascii(truth ? "true" : "false");
        } else if (value instanceof Long whole) {
            number(whole);
        } else if (value instanceof Instant time) {
            time(time.getEpochSecond(), time.getNano());
        } else if (value instanceof Enum<?> constant) {
            string(constant.toString());
        } else if (value instanceof Record record) {
            record(record);
        } else if (value instanceof Map<?, ?> map) {
            map(map);
        } else if (value instanceof List<?> list) {
            list(list);
        } else {
            raw(Json.bytes(value));
        }
    }

    void number(long value) {
        makeRoom(MAX_NUMBER_LENGTH);
        size = NumberOutput.outputLong(value, bytes, size);
    }

    void time(long epochSecond, int nanos) {
        put('"');
        makeRoom(Timestamps.MAX_LENGTH);
        size = timestamps.write(epochSecond, nanos, bytes, size);
        put('"');
    }

    private void string(String text) {
        int length = text.length();
        makeRoom(length + 2);
        byte[] out = bytes;
        int at = size + 1;
        for (int i = 0; i < length; i++) {
            char next = text.charAt(i);
            if (next < ' ' || next > '~' || next == '"' || next == '\\') {
                raw(Json.write(text).getBytes(StandardCharsets.UTF_8));
                return;
            }
            out[at + i] = (byte) next;
        }
        out[size] = '"';
        out[at + length] = '"';
        size = at + length + 1;
    }

    private void record(Record record) {
        put('{');
        for (Property property : PROPERTIES.get(record.getClass())) {
            Object value;
            try {
                value = property.field.get(record);
            } catch (IllegalAccessException e) {
                throw new LinkageError("A field that was made accessible is not", e);
            }
            if (value != null) {
                raw(property.name);
                value(value);
                put(',');
            }
        }
        close('}');
    }

    /** In the order of the keys, so that equal rows have equal bytes. */
    private void map(Map<?, ?> map) {
        put('{');
        if (!map.isEmpty()) {
            Object[] keys = map.keySet().toArray();
            Arrays.sort(keys);
            for (Object key : keys) {
                string(key.toString());
                put(':');
                value(requireNonNull(map.get(key)));
                put(',');
            }
        }
        close('}');
    }

    private void list(List<?> list) {
        put('[');
        for (int i = 0; i < list.size(); i++) {
            value(list.get(i));
            put(',');
        }
        close(']');
    }

    /** Puts the bracket in place of the comma after the last member, if there was one. */
    private void close(char bracket) {
        if (bytes[size - 1] == ',') {
            size--;
        }
        put(bracket);
    }

    private void ascii(String text) {
        for (int i = 0; i < text.length(); i++) {
            put(text.charAt(i));
        }
    }

    private void put(char ascii) {
        makeRoom(1);
        bytes[size++] = (byte) ascii;
    }

    private void makeRoom(int length) {
        if (size + length > bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * (size + length));
        }
    }
}
