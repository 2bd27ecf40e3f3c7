package dev.muster.bench;

import java.math.BigDecimal;
import java.util.Locale;

/** A bound on a ratio. */
record Target(boolean upper, double bound) {
    static Target atLeast(double bound) {
        return new Target(false, bound);
    }

    static Target atMost(double bound) {
        return new Target(true, bound);
    }

    /** Such as {@code 2.31x (at least 2x: met)}. */
    String judge(double ratio) {
        boolean met = upper ? ratio <= bound : ratio >= bound;
        return "%s (%s %sx: %s)"
                .formatted(
                        times(ratio),
                        upper ? "at most" : "at least",
                        BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString(),
                        met ? "met" : "missed");
    }

    static String times(double ratio) {
        return String.format(Locale.ROOT, "%.2fx", ratio);
    }
}
