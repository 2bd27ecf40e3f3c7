package dev.muster.state.violation;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An episode that has fired. All but its two end times are fixed from then on.
 *
 * @param labels those of the matching override, and of the job's meta
 * @param resolvedAt null while it fires
 */
@RecordBuilder
public record Violation(
        Rule rule,
        Subject subject,
        String severity,
        Map<String, String> labels,
        Finding finding,
        long since,
        long firedAt,
        @Nullable Long until,
        @Nullable Long resolvedAt,
        Map<String, String> annotations) {

    public boolean firing() {
        return resolvedAt == null;
    }
}
