package dev.muster.rules;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Matches users' regular expressions in Go's dialect, in time linear in the text. */
public final class Regexps {
    /** Go's limit on nested counted repeats. RE2/J lacks it, and would fill the heap with their expansion. */
    private static final int MAX_REPEAT = 1000;

    /** The most atoms that an expression may have once its repeats are written out. */
    private static final int MAX_ATOMS = 65_536;

    /** A Unicode class such as {@code \pL} holds its own table of ranges, the size of this many atoms. */
    private static final int UNICODE_CLASS_ATOMS = 100;

    /** Matching takes up to one step for each atom and character. */
    private static final long MAX_STEPS = 10_000_000;

    private static final int MAX_CACHED_ATOMS = 4 * MAX_ATOMS;

    /** An escape, a quotation, a character class, a counted repeat with its last number, or one character. */
    private static final Pattern TOKEN = Pattern.compile("(?s)\\\\Q.*?(?:\\\\E|$)|\\\\[pPx]\\{[^}]*\\}?|\\\\."
            + "|\\[\\^?\\]?(?:\\[:\\^?[a-z]+:\\]|\\\\.|[^\\]])*\\]?|\\{(?:\\d+,)?(\\d{1,4}),?\\}|.");

    private static final Pattern IGNORES_CASE = Pattern.compile("\\(\\?[a-zA-Z]*i");

    /** The letters U+1C80 to U+1C88, or a range that may reach them. RE2/J never finishes folding their case. */
    private static final Pattern UNFOLDABLE = Pattern.compile("[\\x{1c80}-\\x{1c88}]|-\\\\?[\\x{1c80}-\\x{10ffff}]"
            + "|\\\\x\\{0*1[cC]8[0-8]\\}|-\\\\x\\{0*[1-9a-fA-F][0-9a-fA-F]{3,}\\}");

    private static final Map<String, Compiled> CACHE = new ConcurrentHashMap<>();
    private static final AtomicLong CACHED_ATOMS = new AtomicLong();

    /** {@code pattern} is null for an expression that matches nothing. */
    private record Compiled(@Nullable Pattern pattern, long atoms) {}

    private Regexps() {}

    /** Whether the expression matches somewhere in the text. A malformed or oversized one matches nothing. */
    public static boolean find(String expression, String text) {
        return search(expression, text).orElse(false);
    }

    /** The same, but without an answer for a malformed or oversized expression. */
    public static Optional<Boolean> search(String expression, String text) {
        if (CACHED_ATOMS.get() > MAX_CACHED_ATOMS) {
            CACHED_ATOMS.set(0);
            CACHE.clear();
        }
        Compiled compiled = CACHE.computeIfAbsent(expression, Regexps::compile);
        try {
            return Optional.ofNullable(compiled.pattern())
                    .filter(pattern -> compiled.atoms() * text.length() <= MAX_STEPS)
                    .map(pattern -> pattern.matcher(text).find());
        } catch (StackOverflowError nestedTooDeeply) {
            return Optional.empty();
        }
    }

    private static Compiled compile(String expression) {
        long atoms = expression.length() > MAX_ATOMS ? Long.MAX_VALUE : atoms(expression);
        boolean unfoldable = IGNORES_CASE.matcher(expression).find()
                && UNFOLDABLE.matcher(expression).find();
        Pattern pattern;
        try {
            pattern = atoms > MAX_ATOMS || unfoldable ? null : Pattern.compile(expression);
        } catch (PatternSyntaxException | StackOverflowError e) {
            pattern = null;
        }
        CACHED_ATOMS.addAndGet(1 + (pattern == null ? expression.length() / 10 : atoms));
        return new Compiled(pattern, atoms);
    }

    /** The size of the expression with its repeats written out, or the largest long if that is past a limit. */
    private static long atoms(String expression) {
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
                last = new Expansion(1 + UNICODE_CLASS_ATOMS * unicodeClasses(token.group()), 1);
            }
            if (last.repeat() > MAX_REPEAT || before.then(last).size() > MAX_ATOMS) {
                return Long.MAX_VALUE;
            }
        }
        return before.then(last).size();
    }

    private static long unicodeClasses(String token) {
        return IntStream.range(1, token.length())
                .filter(i -> token.charAt(i - 1) == '\\' && Character.toLowerCase(token.charAt(i)) == 'p')
                .count();
    }

    /** How many atoms a part of an expression has once its repeats are written out, and the most copies of one. */
    private record Expansion(long size, long repeat) {
        static final Expansion EMPTY = new Expansion(0, 1);

        Expansion then(Expansion next) {
            return new Expansion(size + next.size, Math.max(repeat, next.repeat));
        }

        Expansion times(int copies) {
            return new Expansion(size * copies, repeat * copies);
        }
    }
}
