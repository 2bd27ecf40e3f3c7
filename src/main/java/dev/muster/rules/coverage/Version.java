package dev.muster.rules.coverage;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A version as Nomad reads it, such as {@code v1.2.3-beta.1+build}.
 *
 * @param numbers at least three, filled with zeros
 * @param written how many of the numbers were written
 * @param prerelease empty for a release
 * @param semantic whether a prerelease is set off by a hyphen
 */
record Version(List<Long> numbers, int written, String prerelease, boolean semantic) {
    private static final String PART = "[0-9A-Za-z~-]";
    private static final String MORE_PARTS = "(?:\\." + PART + "+)*";
    private static final Pattern SYNTAX = Pattern.compile("v?(\\d+(?:\\.\\d+)*)"
            + "(?:-(" + PART + "+" + MORE_PARTS + ")|([A-Za-z~-]" + PART + "*" + MORE_PARTS + "))?"
            + "(?:\\+" + PART + "+" + MORE_PARTS + ")?");

    /** Gives null for text that is no version. */
    static @Nullable Version parse(String text) {
        Matcher match = SYNTAX.matcher(text);
        if (!match.matches()) {
            return null;
        }
        List<Long> numbers = new ArrayList<>();
        for (String digits : match.group(1).split("\\.", -1)) {
            Long number = Constraints.integer(digits);
            if (number == null) {
                return null;
            }
            numbers.add(number);
        }
        int written = numbers.size();
        numbers.addAll(Collections.nCopies(Math.max(0, 3 - written), 0L));
        String attached = match.group(3);
        String prerelease = attached != null ? attached : requireNonNullElse(match.group(2), "");
        return new Version(numbers, written, prerelease, attached == null);
    }

    boolean release() {
        return prerelease.isEmpty();
    }

    /** The sign of the comparison. It is no total order: prereleases count only between equally long versions. */
    int against(Version other) {
        if (numbers.equals(other.numbers)) {
            return release() || other.release()
                    ? Boolean.compare(release(), other.release())
                    : comparePrereleases(prerelease.split("\\.", -1), other.prerelease.split("\\.", -1));
        }
        for (int i = 0; i < Math.max(numbers.size(), other.numbers.size()); i++) {
            if (number(i) != other.number(i)) {
                return Long.compare(number(i), other.number(i));
            }
        }
        return 0;
    }

    private long number(int index) {
        return index < numbers.size() ? numbers.get(index) : 0;
    }

    private static int comparePrereleases(String[] left, String[] right) {
        for (int i = 0; i < Math.max(left.length, right.length); i++) {
            String leftPart = i < left.length ? left[i] : "";
            String rightPart = i < right.length ? right[i] : "";
            if (!leftPart.equals(rightPart)) {
                return follows(leftPart, rightPart) ? 1 : -1;
            }
        }
        return 0;
    }

    /** Numbers come before words. A missing part comes before a number but, unlike in SemVer, after a word. */
    private static boolean follows(String left, String right) {
        Long leftNumber = Constraints.integer(left);
        Long rightNumber = Constraints.integer(right);
        if (left.isEmpty() || right.isEmpty()) {
            return left.isEmpty() ? rightNumber == null : leftNumber != null;
        }
        if (leftNumber == null) {
            return rightNumber != null || left.compareTo(right) > 0;
        }
        return rightNumber != null && leftNumber > rightNumber;
    }
}
