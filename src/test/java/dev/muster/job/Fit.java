package dev.muster.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;

/** Compares a row with the fields that a test cares about. */
public final class Fit {
    private Fit() {}

    /**
     * Whether the row has the wanted fields, at any depth. A wanted null means absent, and a text that starts with
     * {@code ~} is a regular expression to find in any letter case.
     */
    static boolean fits(JsonNode row, JsonNode wanted) {
        if (wanted.isObject()) {
            return row.isObject()
                    && wanted.properties().stream().allMatch(field -> fits(row.path(field.getKey()), field.getValue()));
        }
        if (wanted.isArray()) {
            return row.isArray()
                    && row.size() == wanted.size()
                    && IntStream.range(0, row.size()).allMatch(i -> fits(row.get(i), wanted.get(i)));
        }
        if (wanted.isTextual() && wanted.asText().startsWith("~")) {
            return row.isTextual()
                    && Pattern.compile(wanted.asText().substring(1), Pattern.CASE_INSENSITIVE | Pattern.DOTALL)
                            .matcher(row.asText())
                            .find();
        }
        if (wanted.isDouble()) {
            return row.isNumber() && Math.abs(row.asDouble() - wanted.asDouble()) < 1e-4;
        }
        return wanted.isNull() ? row.isMissingNode() : wanted.equals(row);
    }

    /** Asserts that the rows and the wanted ones pair off one to one. */
    public static void assertRows(String what, List<JsonNode> rows, Iterable<JsonNode> wanted) {
        List<JsonNode> left = new ArrayList<>(rows);
        // The most demanding first, so that a vaguer one does not take its row.
        for (JsonNode want : StreamSupport.stream(wanted.spliterator(), false)
                .sorted(Comparator.comparingInt(want -> -want.size()))
                .toList()) {
            Optional<JsonNode> match =
                    left.stream().filter(row -> fits(row, want)).findFirst();
            assertThat(match).as("%s: %s among %s", what, want, left).isPresent();
            left.remove(match.orElseThrow());
        }
        assertThat(left).as("%s: rows beyond the wanted ones", what).isEmpty();
    }
}
