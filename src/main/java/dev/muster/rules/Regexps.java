package dev.muster.rules;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Matches users' regular expressions in Go's dialect, in time linear in the text. */
final class Regexps {
    private static final int MAX_CACHED = 256;
    private static final int MAX_LENGTH = 65_536;

    /** Go's limit on nested counted repeats. RE2/J lacks it, and would fill the heap with their expansion. */
    private static final int MAX_REPEAT = 1000;

    private static final int MAX_EXPANDED = 100_000;

    /** An escape, a quotation, a character class, a counted repeat with its last number, or one character. */
    private static final Pattern TOKEN = Pattern.compile("(?s)\\\\Q.*?(?:\\\\E|$)|\\\\[pPx]\\{[^}]*\\}|\\\\."
            + "|\\[\\^?\\]?(?:\\[:\\^?[a-z]+:\\]|\\\\.|[^\\]])*\\]|\\{(?:\\d+,)?(\\d{1,4}),?\\}|.");

    private static final Pattern IGNORES_CASE = Pattern.compile("\\(\\?[a-zA-Z]*i");

    /** The letters U+1C80 to U+1C88, or a range that may reach them. RE2/J never finishes folding their case. */
    private static final Pattern UNFOLDABLE = Pattern.compile("[\\x{1c80}-\\x{1c88}]|-\\\\?[\\x{1c80}-\\x{10ffff}]"
            + "|\\\\x\\{0*1[cC]8[0-8]\\}|-\\\\x\\{0*[1-9a-fA-F][0-9a-fA-F]{3,}\\}");

    private static final Map<String, Optional<Pattern>> COMPILED = new ConcurrentHashMap<>();

    private Regexps() {}

    /** Whether the expression matches somewhere in the text. A malformed or oversized one matches nothing. */
    static boolean find(String expression, String text) {
        if (expression.length() > MAX_LENGTH) {
            return false;
        }
        if (COMPILED.size() > MAX_CACHED) {
            COMPILED.clear();
        }
        try {
            return COMPILED.computeIfAbsent(expression, Regexps::compile)
                    .filter(pattern -> pattern.matcher(text).find())
                    .isPresent();
        } catch (StackOverflowError nestedTooDeeply) {
            return false;
        }
    }

    private static Optional<Pattern> compile(String expression) {
        if (IGNORES_CASE.matcher(expression).find()
                && UNFOLDABLE.matcher(expression).find()) {
            return Optional.empty();
        }
        try {
            return expandsWithinLimits(expression) ? Optional.of(Pattern.compile(expression)) : Optional.empty();
        } catch (PatternSyntaxException e) {
            return Optional.empty();
        }
    }

    private static boolean expandsWithinLimits(String expression) {
        Deque<Expansion> outer = new ArrayDeque<>();
        Expansion before = Expansion.EMPTY;
        Expansion last = Expansion.EMPTY;
        for (var token = TOKEN.matcher(expression); token.find(); ) {
            if (token.group(1) != null) {
                last = last.times(Math.max(1, Integer.parseInt(token.group(1))));
            } else if (token.group().equals("(")) {
                outer.push(before.then(last));
                before = Expansion.EMPTY;
                last = Expansion.EMPTY;
            } else if (token.group().equals(")") && !outer.isEmpty()) {
                last = before.then(last);
                before = outer.pop();
            } else {
                before = before.then(last);
                last = Expansion.ATOM;
            }
            if (last.repeat() > MAX_REPEAT || before.then(last).size() > MAX_EXPANDED) {
                return false;
            }
        }
        return true;
    }

    /** How many atoms a part of an expression has once its repeats are written out, and the most copies of one. */
    private record Expansion(long size, long repeat) {
        static final Expansion EMPTY = new Expansion(0, 1);
        static final Expansion ATOM = new Expansion(1, 1);

        Expansion then(Expansion next) {
            return new Expansion(size + next.size, Math.max(repeat, next.repeat));
        }

        Expansion times(int copies) {
            return new Expansion(size * copies, repeat * copies);
        }
    }
}
