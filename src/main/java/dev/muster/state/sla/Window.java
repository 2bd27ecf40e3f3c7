package dev.muster.state.sla;

import dev.muster.state.Stamp;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A maintenance window: a time in which the groups that it matches may be down without spending their error budget.
 *
 * @param match patterns for {@code namespace}, {@code job} and {@code group}, as an override has them
 * @param matchers conditions on the labels of a group's {@code availability} alert, as a silence has them
 * @param silence whether it is read from Alertmanager, and so lasts only while it is listed there
 */
@RecordBuilder
public record Window(
        String id,
        Stamp stamp,
        boolean deleted,
        long from,
        long until,
        Map<String, String> match,
        List<LabelMatcher> matchers,
        @Nullable String reason,
        boolean silence) {
    /** Starts a window that matches every group. */
    public static WindowBuilder of(String id, Stamp stamp) {
        return WindowBuilder.builder().id(id).stamp(stamp).match(Map.of()).matchers(List.of());
    }

    /** Its deletion at a clock time. */
    public Window deletedAt(long now) {
        return of(id, stamp).deleted(true).from(now).until(now).build();
    }
}
