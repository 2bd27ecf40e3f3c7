package dev.muster.scheduler.nomad;

import static java.util.Objects.requireNonNull;

import dev.muster.input.Wtf8;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link Packer} wrote, in the same order. Past the end it gives null, false, 0 and empty lists. */
final class Unpacker {
    static final String NOTE_MARK = "N";

    private final byte[] bytes;
    private final int end;
    private int at;

    Unpacker(byte[] bytes) {
        this(bytes, 0, bytes.length);
    }

    private Unpacker(byte[] bytes, int from, int end) {
        this.bytes = bytes;
        this.at = from;
        this.end = end;
    }

    /** A note that is missing, or that another format left on the same job or task, reads as empty. */
    static Unpacker ofNote(@Nullable String note) {
        byte[] bytes =
                note == null || !note.startsWith(NOTE_MARK) ? new byte[0] : note.getBytes(StandardCharsets.ISO_8859_1);
        return new Unpacker(bytes, NOTE_MARK.length(), bytes.length);
    }

    long number() {
        long value = 0;
        for (int shift = 0; at < end; shift += 7) {
            byte next = bytes[at++];
            value |= (next & 0x7fL) << shift;
            if (next >= 0) {
                break;
            }
        }
        return value;
    }

    boolean flag() {
        return number() != 0;
    }

    @Nullable
    Boolean optionalFlag() {
        return flag() ? flag() : null;
    }

    @Nullable
    Long optionalLong() {
        return flag() ? number() : null;
    }

    @Nullable
    Integer optionalInt() {
        return flag() ? (int) number() : null;
    }

    @Nullable
    Instant time() {
        return flag() ? Instant.ofEpochSecond(number(), number()) : null;
    }

    String text() {
        return requireNonNull(optionalText());
    }

    @Nullable
    String optionalText() {
        int length = (int) number() - 1;
        if (length < 0) {
            return null;
        }
        at += length;
        return Wtf8.decode(bytes, at - length, length);
    }

    <E extends Enum<E>> @Nullable E constant(Class<E> type) {
        String name = optionalText();
        return name == null ? null : Enum.valueOf(type, name);
    }

    <T> @Nullable T optional(Function<Unpacker, T> read) {
        List<T> value = list(read);
        return value.isEmpty() ? null : value.get(0);
    }

    <T> List<T> list(Function<Unpacker, T> read) {
        int count = (int) number();
        if (count == 0) {
            return List.of();
        }
        List<T> items = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            int length = (int) number();
            items.add(read.apply(new Unpacker(bytes, at, at + length)));
            at += length;
        }
        return items;
    }

    List<String> texts() {
        return list(Unpacker::text);
    }

    Map<String, String> textMap() {
        Map<String, String> entries = new HashMap<>();
        list(in -> Map.entry(in.text(), in.text())).forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
        return entries;
    }
}
