package dev.muster.rules;

import java.util.Comparator;

/** The string order of all sorted output. */
public final class TextOrder {
    /** By Unicode code point, as Go sorts. {@link String#compareTo} differs above U+FFFF. */
    public static final Comparator<String> CODE_POINTS = TextOrder::compare;

    private TextOrder() {}

    private static int compare(String left, String right) {
        int shared = Math.min(left.length(), right.length());
        for (int i = 0; i < shared; i++) {
            if (left.charAt(i) != right.charAt(i)) {
                return Integer.compare(left.codePointAt(i), right.codePointAt(i));
            }
        }
        return Integer.compare(left.length(), right.length());
    }
}
