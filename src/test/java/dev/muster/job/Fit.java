package dev.muster.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Compares a row with the fields that a test cares about. */
final class Fit {
    private Fit() {}

    /** Whether the row has the wanted fields, at any depth. A wanted null means absent. */
    static boolean fits(JsonNode row, JsonNode wanted) {
        if (!wanted.isObject()) {
            return wanted.isNull() ? row.isMissingNode() : wanted.equals(row);
        }
        return row.isObject()
                && wanted.properties().stream().allMatch(field -> fits(row.path(field.getKey()), field.getValue()));
    }

    /** Asserts that the rows and the wanted ones pair off one to one. */
    static void assertRows(String what, List<JsonNode> rows, Iterable<JsonNode> wanted) {
        List<JsonNode> left = new ArrayList<>(rows);
        for (JsonNode want : wanted) {
            Optional<JsonNode> match =
                    left.stream().filter(row -> fits(row, want)).findFirst();
            assertThat(match).as("%s: %s among %s", what, want, left).isPresent();
            left.remove(match.orElseThrow());
        }
        assertThat(left).as("%s: rows beyond the wanted ones", what).isEmpty();
    }
}
