package dev.muster.state.cluster;

import java.io.Serializable;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How many instances of a group may be unavailable, as its owner wrote it. */
public record Budget(Kind kind, double amount) implements Serializable {
    public static final Budget NONE = new Budget(Kind.NONE, 0);

    /** What {@link #parse} accepts, for messages. */
    public static final String SYNTAX = "a count, a percentage up to 100% or none";

    private static final Pattern TEXT = Pattern.compile("(\\d{1,9})|(\\d{1,3}(?:\\.\\d{1,9})?) ?%");

    /** What the amount measures. */
    public enum Kind {
        NONE,
        COUNT,
        PERCENT,
        /** The count that must stay available: Aurora's count policy. */
        KEEP_COUNT,
        /** The percentage that must stay available: Aurora's percentage policy. */
        KEEP_PERCENT
    }

    public static Optional<Budget> parse(String text) {
        if (text.strip().equals("none")) {
            return Optional.of(NONE);
        }
        Matcher match = TEXT.matcher(text.strip());
        if (!match.matches()) {
            return Optional.empty();
        }
        if (match.group(1) != null) {
            return Optional.of(new Budget(Kind.COUNT, Integer.parseInt(match.group(1))));
        }
        double percent = Double.parseDouble(match.group(2));
        return percent > 100 ? Optional.empty() : Optional.of(new Budget(Kind.PERCENT, percent));
    }

    /** As {@link #parse} reads it. Aurora's policies have no such form, and read "all but 3". */
    public String text() {
        String number = BigDecimal.valueOf(amount).stripTrailingZeros().toPlainString();
        return switch (kind) {
            case NONE -> "none";
            case COUNT -> number;
            case PERCENT -> number + "%";
            case KEEP_COUNT -> "all but " + number;
            case KEEP_PERCENT -> "all but " + number + "%";
        };
    }
}
