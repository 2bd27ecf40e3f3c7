package dev.muster.rules.coverage;

import java.util.Arrays;
import java.util.List;

/** Nomad's two readings of a list of version bounds, such as {@code >= 1.2, < 2}. */
enum VersionRange {
    /**
     * The {@code version} operator: it supports {@code ~>}, and a prerelease satisfies an inequality only against a
     * prerelease of the same version.
     */
    LOOSE,
    /** The {@code semver} operator: prereleases take their place in the order. */
    SEMANTIC;

    /** Longer ones first, since the first that fits is taken. */
    private static final List<String> OPERATORS = List.of("~>", ">=", "<=", "!=", ">", "<", "=");

    /** False if either is malformed. */
    boolean contains(String range, String version) {
        Version parsed = Version.parse(version);
        return parsed != null && Arrays.stream(range.split(",", -1)).allMatch(bound -> within(bound.strip(), parsed));
    }

    private boolean within(String clause, Version version) {
        String operator =
                OPERATORS.stream().filter(clause::startsWith).findFirst().orElse("");
        Version bound = Version.parse(clause.substring(operator.length()).strip());
        if (bound == null || (this == SEMANTIC && !bound.semantic())) {
            return false;
        }
        int order = version.against(bound);
        boolean ordered = this == SEMANTIC
                || version.release()
                || (!bound.release() && version.numbers().equals(bound.numbers()));
        return switch (operator) {
            case "!=" -> order != 0;
            case ">" -> ordered && order > 0;
            case ">=" -> ordered && order >= 0;
            case "<" -> ordered && order < 0;
            case "<=" -> ordered && order <= 0;
            case "~>" -> this == LOOSE && ordered && order >= 0 && sameSeries(version, bound);
            default -> order == 0;
        };
    }

    /** The {@code ~>} test: all but the last written component of the bound must be equal. */
    private static boolean sameSeries(Version version, Version bound) {
        int fixed = bound.written() - 1;
        int last = bound.numbers().size() - 1;
        return version.release() == bound.release()
                && version.numbers().size() > last
                && version.numbers().subList(0, fixed).equals(bound.numbers().subList(0, fixed))
                && version.numbers().get(last) >= bound.numbers().get(last);
    }
}
