package dev.muster.serial;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A growing byte buffer that writes and reads numbers and strings. Their encodings are stored, so they never change. */
public final class Bytes {
    private static final int MAX_NUMBER_LENGTH = 10;

    byte[] array;
    int at;

    Bytes() {
        this(new byte[512]);
    }

    Bytes(byte[] array) {
        this.array = array;
    }

    void makeRoom(int length) {
        if (at + length > array.length) {
            array = Arrays.copyOf(array, Math.max(at + length, 2 * array.length));
        }
    }

    static int bitmapLength(int bits) {
        return (bits + Byte.SIZE - 1) / Byte.SIZE;
    }

    /** Sets a bit of the bitmap that starts at an offset. */
    void set(int bitmap, int bit) {
        array[bitmap + bit / Byte.SIZE] |= (byte) (1 << (bit % Byte.SIZE));
    }

    boolean isSet(int bitmap, int bit) {
        return (array[bitmap + bit / Byte.SIZE] & (1 << (bit % Byte.SIZE))) != 0;
    }

    /** A varint: seven bits a byte, lowest first, with the top bit set if more follow. */
    void writeUnsigned(long value) {
        makeRoom(MAX_NUMBER_LENGTH);
        long rest = value;
        for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
            array[at++] = (byte) (rest | 0x80);
        }
        array[at++] = (byte) rest;
    }

    long readUnsigned() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = array[at++];
            value |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }

    /** Zigzag encoding: the sign goes into the lowest bit, so that small negative numbers are short too. */
    void writeSigned(long value) {
        writeUnsigned((value << 1) ^ (value >> 63));
    }

    long readSigned() {
        long value = readUnsigned();
        return (value >>> 1) ^ -(value & 1);
    }

    void writeArray(byte[] value) {
        writeUnsigned(value.length);
        append(value);
    }

    void append(byte[] value) {
        makeRoom(value.length);
        System.arraycopy(value, 0, array, at, value.length);
        at += value.length;
    }

    byte[] readArray() {
        int length = (int) readUnsigned();
        at += length;
        return Arrays.copyOfRange(array, at - length, at);
    }

    /** Latin-1 if every char fits, and otherwise a varint for each. UTF-8 would lose a lone surrogate. */
    void writeString(String value) {
        int length = value.length();
        int start = at;
        writeUnsigned(2L * length);
        makeRoom(length);
        int seen = 0;
        for (int i = 0; i < length; i++) {
            char next = value.charAt(i);
            seen |= next;
            array[at + i] = (byte) next;
        }
        at += length;
        if (seen > 0xff) {
            at = start;
            writeUnsigned(2L * length + 1);
            value.chars().forEach(this::writeUnsigned);
        }
    }

    void skipString() {
        long header = readUnsigned();
        if (header % 2 == 0) {
            at += (int) (header / 2);
        } else {
            for (long left = header / 2; left > 0; left--) {
                readUnsigned();
            }
        }
    }

    String readString() {
        long header = readUnsigned();
        int length = (int) (header / 2);
        if (header % 2 == 0) {
            at += length;
            return new String(array, at - length, length, StandardCharsets.ISO_8859_1);
        }
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) {
            chars[i] = (char) readUnsigned();
        }
        return new String(chars);
    }
}
