package dev.muster.state.violation;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An episode that has fired. All but its two end times and {@code present} are fixed from then on.
 *
 * @param labels those of the matching override, and of the job's meta
 * @param resolvedAt null while it fires
 * @param parent the job that launched the subject's job. If it becomes known later, the alerts are told again
 * @param present only on its way to the alerts: what the rule sees now, if that is no longer {@code finding}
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
        Map<String, String> annotations,
        @Nullable String parent,
        @Nullable Finding present) {

    public boolean firing() {
        return resolvedAt == null;
    }
}
