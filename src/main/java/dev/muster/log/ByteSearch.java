package dev.muster.log;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Searches eight bytes at a time. The JDK does so only for strings, and only once its optimizing compiler has run. */
public final class ByteSearch {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long LOW_BITS = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private ByteSearch() {}

    /** The first place from {@code from} that holds one of two ASCII characters, or else {@code to}. */
    public static int indexOf(byte[] bytes, int from, int to, char one, char other) {
        long ones = one * LOW_BITS;
        long others = other * LOW_BITS;
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            long word = (long) WORDS.get(bytes, at);
            if ((zeroBytes(word ^ ones) | zeroBytes(word ^ others)) != 0) {
                break;
            }
        }
        while (at < to && bytes[at] != one && bytes[at] != other) {
            at++;
        }
        return Math.min(at, to);
    }

    /** The last place before {@code to} that holds an ASCII character, or else -1. */
    public static int lastIndexOf(byte[] bytes, int to, char wanted) {
        long pattern = wanted * LOW_BITS;
        int at = to;
        while (at >= Long.BYTES && zeroBytes((long) WORDS.get(bytes, at - Long.BYTES) ^ pattern) == 0) {
            at -= Long.BYTES;
        }
        do {
            at--;
        } while (at >= 0 && bytes[at] != wanted);
        return at;
    }

    /** Not 0 if one of the word's bytes is. */
    private static long zeroBytes(long word) {
        return (word - LOW_BITS) & ~word & HIGH_BITS;
    }
}
