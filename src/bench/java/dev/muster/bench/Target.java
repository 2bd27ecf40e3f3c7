package dev.muster.bench;

import java.math.BigDecimal;
import java.util.Locale;

/** A bound on a ratio or a time. */
record Target(boolean upper, double bound) {
    static Target atLeast(double bound) {
        return new Target(false, bound);
    }

    static Target atMost(double bound) {
        return new Target(true, bound);
    }

    /** Such as {@code 2.31x (at least 2x: met)}. */
    String judge(double ratio) {
        return judge(ratio, times(ratio), "x");
    }

    /** Such as {@code 0.042 s (at most 0.1 s: met)}. */
    String judgeSeconds(double seconds) {
        return judge(seconds, Table.number(seconds, 3) + " s", " s");
    }

    private String judge(double value, String text, String unit) {
        boolean met = upper ? value <= bound : value >= bound;
        return "%s (%s %s%s: %s)"
                .formatted(
                        text,
                        upper ? "at most" : "at least",
                        BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString(),
                        unit,
                        met ? "met" : "missed");
    }

    static String times(double ratio) {
        return String.format(Locale.ROOT, "%.2fx", ratio);
    }
}
