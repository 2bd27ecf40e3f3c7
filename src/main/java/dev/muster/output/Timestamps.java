package dev.muster.output;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;

/** Spells times as {@link Instant#toString} does, at a tenth of its cost: every record has one or more. */
final class Timestamps {
    static final int MAX_LENGTH = 40;

    private static final int SECONDS_PER_DAY = 86_400;

    private long day = Long.MIN_VALUE;
    private byte[] date = new byte[0];

    /** Writes the time at a position, and gives the position after it. */
    int write(long epochSecond, int nanos, byte[] out, int start) {
        if (Math.floorDiv(epochSecond, SECONDS_PER_DAY) != day) {
            day = Math.floorDiv(epochSecond, SECONDS_PER_DAY);
            date = LocalDate.ofEpochDay(day).toString().getBytes(StandardCharsets.US_ASCII);
        }
        System.arraycopy(date, 0, out, start, date.length);
        int second = Math.floorMod(epochSecond, SECONDS_PER_DAY);
        int at = digits('T', second / 3600, 2, out, start + date.length);
        at = digits(':', second / 60 % 60, 2, out, at);
        at = digits(':', second % 60, 2, out, at);
        if (nanos % 1000 != 0) {
            at = digits('.', nanos, 9, out, at);
        } else if (nanos % 1_000_000 != 0) {
            at = digits('.', nanos / 1000, 6, out, at);
        } else if (nanos != 0) {
            at = digits('.', nanos / 1_000_000, 3, out, at);
        }
        out[at] = 'Z';
        return at + 1;
    }

    private static int digits(char lead, int value, int width, byte[] out, int at) {
        out[at] = (byte) lead;
        for (int i = width, rest = value; i > 0; i--, rest /= 10) {
            out[at + i] = (byte) ('0' + rest % 10);
        }
        return at + width + 1;
    }
}
