package dev.muster.scheduler.nomad;

import dev.muster.input.Wtf8;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes values one after another, without names, for {@link Unpacker}. JSON would cost more than the rest of a step.
 *
 * <p>Notes are stored in this encoding, so it never changes. A number is written seven bits to a byte, lowest first,
 * and the high bit says that more follow. Null, false and 0 are all the byte 0, which is also what is read past the
 * end: a record grows by adding fields there.
 */
final class Packer {
    private byte[] bytes;
    private int size;

    Packer(int expectedSize) {
        bytes = new byte[expectedSize];
    }

    Packer number(long value) {
        reserve(10);
        long rest = value;
        for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
            bytes[size++] = (byte) (rest | 0x80);
        }
        bytes[size++] = (byte) rest;
        return this;
    }

    Packer flag(boolean value) {
        return number(value ? 1 : 0);
    }

    Packer optionalFlag(@Nullable Boolean value) {
        return value == null ? flag(false) : flag(true).flag(value);
    }

    Packer optionalNumber(@Nullable Number value) {
        return value == null ? flag(false) : flag(true).number(value.longValue());
    }

    Packer time(@Nullable Instant value) {
        return value == null
                ? flag(false)
                : flag(true).number(value.getEpochSecond()).number(value.getNano());
    }

    Packer text(@Nullable String value) {
        if (value == null) {
            return number(0);
        }
        byte[] utf8 = Wtf8.encode(value);
        return number(utf8.length + 1L).append(utf8, utf8.length);
    }

    /** By name, so that constants can be added anywhere. */
    Packer constant(@Nullable Enum<?> value) {
        return text(value == null ? null : value.name());
    }

    <T> Packer optional(@Nullable T value, BiConsumer<T, Packer> write) {
        return list(value == null ? List.of() : List.of(value), write);
    }

    /** Writes each item after its length, so that an item can grow as well. */
    <T> Packer list(List<T> items, BiConsumer<T, Packer> write) {
        number(items.size());
        for (T item : items) {
            Packer part = new Packer(Math.min(256, bytes.length));
            write.accept(item, part);
            number(part.size).append(part.bytes, part.size);
        }
        return this;
    }

    Packer texts(List<String> items) {
        return list(items, (item, out) -> out.text(item));
    }

    Packer textMap(Map<String, String> entries) {
        return list(
                List.copyOf(entries.entrySet()),
                (entry, out) -> out.text(entry.getKey()).text(entry.getValue()));
    }

    byte[] toBytes() {
        return Arrays.copyOf(bytes, size);
    }

    /** The bytes as the characters of a note, after the mark that tells it from another format's. */
    String toNote() {
        return Unpacker.NOTE_MARK + new String(bytes, 0, size, StandardCharsets.ISO_8859_1);
    }

    private Packer append(byte[] more, int count) {
        reserve(count);
        System.arraycopy(more, 0, bytes, size, count);
        size += count;
        return this;
    }

    private void reserve(int count) {
        if (size + count > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + count, 2 * bytes.length));
        }
    }
}
