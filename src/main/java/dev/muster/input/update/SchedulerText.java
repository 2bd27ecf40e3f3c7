package dev.muster.input.update;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Redacts and truncates a scheduler's messages before they are stored or shown in alerts. */
public final class SchedulerText {
    private static final int MAX_CHARS = 200;

    /** Bounds the work of the patterns below. It leaves room for a long token before the part that is shown. */
    private static final int SCANNED_CHARS = 4_000;

    private static final Pattern SPACE = Pattern.compile("\\s+");

    /** What the application itself wrote follows these phrases of Aurora's executor and of Armada's. */
    private static final Pattern OUTPUT =
            Pattern.compile("(?s)(Failed health check|failed with exit code -?\\d+ because \\w*)[!:].*");

    private SchedulerText() {}

    /** A message as one short line, without an application's output or more of a URL than scheme and host. Null if it is blank. */
    public static @Nullable String message(String text) {
        if (text.isBlank()) {
            return null;
        }
        String line = SPACE.matcher(cut(text, SCANNED_CHARS).strip()).replaceAll(" ");
        return cut(OUTPUT.matcher(Urls.redact(line)).replaceFirst("$1"));
    }

    /** Truncates text to the length that a row or a summary allows, at a code point boundary. */
    public static String cut(String text) {
        return cut(text, MAX_CHARS);
    }

    private static String cut(String text, int max) {
        return text.codePointCount(0, text.length()) <= max
                ? text
                : text.substring(0, text.offsetByCodePoints(0, max - 1)) + "…";
    }
}
