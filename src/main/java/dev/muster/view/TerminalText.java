package dev.muster.view;

import java.util.stream.Collectors;

/** Escapes users' text against terminal escape injection. */
public final class TerminalText {
    private TerminalText() {}

    /**
     * Spells out every character that would move the cursor, start an escape code, reorder the line or not show at
     * all, in the way of a Java string literal. All other text is unchanged.
     */
    public static String safe(String text) {
        if (isPrintableAscii(text) || text.codePoints().noneMatch(TerminalText::needsEscape)) {
            return text;
        }
        StringBuilder shown = new StringBuilder();
        text.codePoints()
                .forEach(point -> shown.append(needsEscape(point) ? escape(point) : Character.toString(point)));
        return shown.toString();
    }

    /** Nearly all text is, and a scrape of the metrics checks a million values. */
    private static boolean isPrintableAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
                return false;
            }
        }
        return true;
    }

    private static boolean needsEscape(int point) {
        return switch (Character.getType(point)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR -> true;
            default -> false;
        };
    }

    private static String escape(int point) {
        return switch (point) {
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default ->
                Character.toString(point).chars().mapToObj("\\u%04x"::formatted).collect(Collectors.joining());
        };
    }
}
