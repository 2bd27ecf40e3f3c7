package dev.muster.rules;

import dev.muster.state.Budget;
import dev.muster.state.Group;
import dev.muster.state.Rule;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one rule. Each rule ignores the fields of the others.
 *
 * @param hold the {@code for} setting: how long after its start an episode may fire
 * @param inQueues whether {@code pending} also applies to jobs in a queue
 * @param labels those of the override that the settings come from
 */
@RecordBuilder
public record RuleSettings(
        boolean enabled,
        String severity,
        Duration hold,
        Duration clearAfter,
        Budget maxUnavailable,
        Duration grace,
        Duration updateGrace,
        int restarts,
        int flaps,
        Duration within,
        boolean inQueues,
        Map<String, String> labels)
        implements Serializable {

    /** For how long after an instance of this group last served a rolling update can excuse it. */
    public long updateGraceMillis(@Nullable Group group) {
        return Math.max(updateGrace.toMillis(), group == null ? 0 : group.healthyDeadlineMillis());
    }

    public static RuleSettings defaults(Rule rule) {
        Duration hold = switch (rule) {
            case CRASH_LOOP -> Duration.ZERO;
            case BATCH_FAILED -> Duration.ofSeconds(10);
            case AVAILABILITY, NODE_DOWN, DEVICE_UNHEALTHY -> Duration.ofMinutes(1);
            case SOURCE_STALE -> Duration.ofSeconds(90);
            case COVERAGE -> Duration.ofMinutes(2);
            case PENDING -> Duration.ofMinutes(10);
        };
        return RuleSettingsBuilder.builder()
                .enabled(true)
                .severity("warning")
                .hold(hold)
                .clearAfter(Duration.ofSeconds(30))
                .maxUnavailable(new Budget(Budget.Kind.PERCENT, 25))
                .grace(Duration.ofMinutes(5))
                .updateGrace(Duration.ofMinutes(10))
                .restarts(3)
                .flaps(3)
                .within(Duration.ofMinutes(rule == Rule.NODE_DOWN ? 15 : 10))
                .labels(Map.of())
                .build();
    }
}
