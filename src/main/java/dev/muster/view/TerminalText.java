package dev.muster.view;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Escapes users' text against terminal escape injection. */
public final class TerminalText {
    private static final Pattern LAYOUT = Pattern.compile("\\n|\\e\\[[0-9;]{1,4}m");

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

    /** The same for what another process has laid out, which keeps its line ends and colours. */
    public static String safeLines(String text) {
        StringBuilder shown = new StringBuilder(text.length());
        Matcher kept = LAYOUT.matcher(text);
        int end = 0;
        for (; kept.find(); end = kept.end()) {
            shown.append(safe(text.substring(end, kept.start()))).append(kept.group());
        }
        return shown.append(safe(text.substring(end))).toString();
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
