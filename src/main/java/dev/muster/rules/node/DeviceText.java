package dev.muster.rules.node;

import dev.muster.state.cluster.DeviceEntry;
import dev.muster.state.cluster.DeviceModel;
import dev.muster.state.cluster.DeviceReading;
import dev.muster.state.cluster.DeviceValue;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes device measurements and attributes in the exact text of Nomad's CLI. */
public final class DeviceText {
    private static final String NO_VALUE = "<none>";
    private static final String NO_KIND = "<unknown>";
    private static final int DECIMALS = 3;

    /** Every decimal of up to this many digits survives the trip through a double. */
    private static final int SAFE_DIGITS = 15;

    private DeviceText() {}

    /** Names a model as {@code vendor/type/name}. Unlike a qualified id, it keeps the slash of an empty part. */
    public static String group(DeviceModel model) {
        return model.vendor() + "/" + model.type() + "/" + model.name();
    }

    /** Joins an entry's keys with dots. Empty keys at the start leave no dot. */
    public static String path(DeviceEntry entry) {
        return entry.path().stream().dropWhile(String::isEmpty).collect(Collectors.joining("."));
    }

    /** A device's one-line figure; empty if it has none. */
    public static String summary(DeviceReading reading) {
        return reading.summary() == null ? "" : measurement(reading.summary());
    }

    /** A measured value, such as {@code 12 / 16 GiB}. Of several kinds the first counts: bool, string, float, int. */
    public static String measurement(@Nullable DeviceValue value) {
        if (value == null) {
            return NO_VALUE;
        }
        if (value.bool() != null) {
            return value.bool().toString();
        }
        if (value.text() != null) {
            return value.text();
        }
        if (value.real() != null) {
            Double of = value.realDenominator();
            return withUnit(decimal(value.real()) + (of == null ? "" : " / " + decimal(of)), value);
        }
        if (value.whole() != null) {
            Long of = value.wholeDenominator();
            return withUnit(value.whole() + (of == null ? "" : " / " + of), value);
        }
        return NO_KIND;
    }

    /** The number that {@link #measurement} shows, uncut and without its denominator; null if it shows none. */
    static @Nullable Number number(@Nullable DeviceValue value) {
        if (value == null || value.bool() != null || value.text() != null) {
            return null;
        }
        if (value.real() != null) {
            return Double.isFinite(value.real()) ? value.real() : null;
        }
        return value.whole();
    }

    /** An attribute of the inventory. Of several kinds the first counts: float, int, string, bool. */
    public static String attribute(@Nullable DeviceValue value) {
        if (value == null) {
            return NO_VALUE;
        }
        if (value.real() != null) {
            return withUnit(decimal(value.real()), value);
        }
        if (value.whole() != null) {
            return withUnit(value.whole().toString(), value);
        }
        if (value.text() != null) {
            return value.text();
        }
        return value.bool() == null ? NO_KIND : value.bool().toString();
    }

    private static String withUnit(String number, DeviceValue value) {
        return value.unit() == null || value.unit().isEmpty() ? number : number + " " + value.unit();
    }

    /**
     * Truncates the decimal string instead of rounding, as Nomad does: 1.2004 gives 1.200, and -0.0001 gives -0.000.
     */
    private static String decimal(double value) {
        if (!Double.isFinite(value)) {
            return Double.isNaN(value) ? "NaN" : value > 0 ? "+Inf" : "-Inf";
        }
        String digits = shortest(Math.abs(value)).stripTrailingZeros().toPlainString();
        int point = digits.indexOf('.');
        int end = point < 0 ? digits.length() : Math.min(digits.length(), point + 1 + DECIMALS);
        return (Math.copySign(1, value) < 0 ? "-" : "") + digits.substring(0, end);
    }

    /** The shortest decimal that reads back as the value. Before Java 19, {@link Double#toString} may be longer. */
    private static BigDecimal shortest(double value) {
        BigDecimal exact = new BigDecimal(value);
        for (int digits = SAFE_DIGITS; ; digits++) {
            // Doubles lie twice as far apart above a power of two, so the farther neighbor may fit where the nearer
            // fails.
            for (RoundingMode mode : List.of(RoundingMode.HALF_EVEN, RoundingMode.UP)) {
                BigDecimal candidate = exact.round(new MathContext(digits, mode));
                if (Double.parseDouble(candidate.toString()) == value) {
                    return candidate;
                }
            }
        }
    }
}
