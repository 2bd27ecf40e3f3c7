package dev.muster.rules.coverage;

import static java.util.Objects.requireNonNullElse;

import dev.muster.rules.Regexps;
import dev.muster.rules.TextOrder;
import dev.muster.state.cluster.Constraint;
import dev.muster.state.cluster.Node;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides whether a node meets placement constraints, as Nomad's scheduler does. It is thread-safe and never throws. */
public final class Constraints {
    private static final Pattern INTEGER = Pattern.compile("[+-]?+\\d++");
    private static final Pattern REAL = Pattern.compile("[+-]?+(?:(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?+\\d++)?+"
            + "|0[xX](?:\\p{XDigit}++\\.?+\\p{XDigit}*+|\\.\\p{XDigit}++)[pP][+-]?+\\d++)");

    /** The version regex recurses for each part, so longer input could overflow the stack. */
    private static final int MAX_VERSION_CHARS = 256;

    private Constraints() {}

    /** Whether all of them hold. One with an unknown operator or a malformed operand does not. */
    public static boolean hold(List<Constraint> constraints, Node node) {
        return firstUnmet(constraints, node).isEmpty();
    }

    public static Optional<Constraint> firstUnmet(List<Constraint> constraints, Node node) {
        for (Constraint constraint : constraints) {
            if (!holds(
                    constraint.operator(), resolve(constraint.attribute(), node), resolve(constraint.value(), node))) {
                return Optional.of(constraint);
            }
        }
        return Optional.empty();
    }

    static boolean holds(String operator, @Nullable String left, @Nullable String right) {
        return switch (operator) {
            // These two limit how tasks spread; they rule out no node by itself.
            case "distinct_hosts", "distinct_property" -> true;
            case "is_set" -> left != null;
            case "is_not_set" -> left == null;
            // Only inequality reads a missing attribute as empty text.
            case "!=", "not" -> !requireNonNullElse(left, "").equals(requireNonNullElse(right, ""));
            default -> left != null && right != null && relates(operator, left, right);
        };
    }

    private static boolean relates(String operator, String left, String right) {
        return switch (operator) {
            case "=", "==", "is" -> left.equals(right);
            case "<" -> order(left, right) < 0;
            case "<=" -> order(left, right) <= 0;
            case ">" -> order(left, right) > 0;
            case ">=" -> order(left, right) >= 0;
            case "regexp" -> Regexps.find(right, left);
            case "version" -> within(VersionRange.LOOSE, right, left);
            case "semver" -> within(VersionRange.SEMANTIC, right, left);
            case "set_contains", "set_contains_all" -> members(left).containsAll(members(right));
            case "set_contains_any" -> !Collections.disjoint(members(left), members(right));
            default -> false;
        };
    }

    private static boolean within(VersionRange reading, String range, String version) {
        return Math.max(range.length(), version.length()) <= MAX_VERSION_CHARS && reading.contains(range, version);
    }

    /** A literal as it is, or what a reference names; null if the node has no such thing. */
    public static @Nullable String resolve(String operand, Node node) {
        if (!operand.startsWith("${")) {
            return operand;
        }
        String name = attributeName(operand).orElse(null);
        if (name != null) {
            return attribute(node, name, name.substring(name.indexOf('.') + 1));
        }
        return switch (operand) {
            case "${node.unique.id}" -> node.id();
            case "${node.unique.name}" -> requireNonNullElse(node.name(), "");
            case "${node.datacenter}" -> requireNonNullElse(node.datacenter(), "");
            case "${node.pool}" -> requireNonNullElse(node.pool(), "");
            case "${node.class}" -> requireNonNullElse(attribute(node, "node.class", "node.class"), "");
            default -> null;
        };
    }

    /** The name inside a reference to a node's attribute or meta, as in {@code ${meta.rack}}. */
    static Optional<String> attributeName(String operand) {
        return operand.startsWith("${attr.") || operand.startsWith("${meta.")
                ? Optional.of(operand.substring(2, operand.length() - (operand.endsWith("}") ? 1 : 0)))
                : Optional.empty();
    }

    private static @Nullable String attribute(Node node, String name, String bareName) {
        Map<String, String> attributes = node.attributes();
        String value = attributes.get(name);
        if (value == null) {
            value = attributes.get("${" + name + "}");
        }
        // Otherwise ${attr.meta.rack} would find the node's meta.rack.
        boolean prefixed =
                bareName.startsWith("attr.") || bareName.startsWith("meta.") || bareName.equals("node.class");
        return value != null || prefixed ? value : attributes.get(bareName);
    }

    /** The sign of the comparison: as integers, else as floats, else as text. NaN if a side is, so no order holds. */
    private static double order(String left, String right) {
        Long leftInteger = integer(left);
        Long rightInteger = integer(right);
        if (leftInteger != null && rightInteger != null) {
            return Long.compare(leftInteger, rightInteger);
        }
        Double leftReal = real(left);
        Double rightReal = real(right);
        if (leftReal != null && rightReal != null) {
            // Subtracting equal infinities would give NaN.
            return leftReal.equals(rightReal) && leftReal.isInfinite() ? 0 : leftReal - rightReal;
        }
        return TextOrder.CODE_POINTS.compare(left, right);
    }

    /** Reads a 64-bit integer as Go does: ASCII digits only. */
    static @Nullable Long integer(String text) {
        try {
            return INTEGER.matcher(text).matches() ? Long.valueOf(text) : null;
        } catch (NumberFormatException tooLarge) {
            return null;
        }
    }

    /** Reads a float as Go does. Java would also take {@code 1d}, {@code 2f}, spaces, and what overflows. */
    private static @Nullable Double real(String text) {
        if (REAL.matcher(text).matches()) {
            double value = Double.parseDouble(text);
            return Double.isFinite(value) ? value : null;
        }
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            case "nan" -> Double.NaN;
            default -> null;
        };
    }

    private static Set<String> members(String list) {
        return Arrays.stream(list.split(",", -1)).map(String::strip).collect(Collectors.toSet());
    }
}
