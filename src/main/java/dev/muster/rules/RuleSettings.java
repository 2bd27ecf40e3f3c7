package dev.muster.rules;

import dev.muster.state.Labels;
import dev.muster.state.cluster.Budget;
import dev.muster.state.cluster.Group;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one rule. Each rule ignores the fields of the others.
 *
 * @param hold the {@code for} setting: how long after its start an episode may fire
 * @param objective the share of the measured time that a group is meant to be within its budget
 * @param maxUnavailable null if none is set, which differs from {@code none}
 * @param shutdownGrace null for an excuse that never ends
 * @param silence how long a sender without heartbeats may send nothing; null for ever
 * @param within zero if it is not set
 * @param inQueues whether {@code pending} also applies to jobs in a queue
 * @param jobDecides whether jobs must opt in to the rule, as for {@code required} unless {@code enabled} is set
 * @param labels those of the override that the settings come from
 * @param written the values that this override, or the general settings, set themselves, as text
 */
@RecordBuilder
public record RuleSettings(
        boolean enabled,
        boolean jobDecides,
        String severity,
        Duration hold,
        Duration clearAfter,
        @Nullable Budget maxUnavailable,
        Duration grace,
        Duration updateGrace,
        Duration outageGrace,
        @Nullable Duration shutdownGrace,
        @Nullable Duration silence,
        double objective,
        Readiness readiness,
        Duration minUptime,
        int restarts,
        int retries,
        int flaps,
        Duration within,
        boolean inQueues,
        Map<String, String> labels,
        Map<String, String> written)
        implements Serializable {
    /** When a readiness check that does not pass keeps its task from serving. */
    public enum Readiness {
        /** As {@link #GROUP}, but as {@link #INSTANCE} for a check that all instances have passed together. */
        AUTO,
        /**
         * Only if no serving task of the group passes its readiness checks, since a leader's standbys fail them by design.
         */
        GROUP,
        /** Always, like any other check. */
        INSTANCE,
        IGNORE;

        @Override
        public String toString() {
            return Labels.kebab(this);
        }
    }

    /** How long an instance of this group may be down during a rolling update before it counts against the budget. */
    public long updateGraceMillis(@Nullable Group group) {
        return Math.max(updateGrace.toMillis(), group == null ? 0 : group.healthyDeadlineMillis());
    }

    /** A builder with the common defaults and this {@code for}. */
    public static RuleSettingsBuilder waiting(Duration hold) {
        return RuleSettingsBuilder.builder()
                .enabled(true)
                .severity("warning")
                .hold(hold)
                .clearAfter(Duration.ofSeconds(30))
                .grace(Duration.ZERO)
                .updateGrace(Duration.ZERO)
                .outageGrace(Duration.ZERO)
                .readiness(Readiness.AUTO)
                .minUptime(Duration.ZERO)
                .within(Duration.ZERO)
                .labels(Map.of())
                .written(Map.of());
    }

    /** The defaults of a rule that wakes a person. Most Alertmanagers page on the severity {@code critical}. */
    public static RuleSettingsBuilder paging(Duration hold) {
        return waiting(hold).severity("critical");
    }

    /**
     * For how long an update can excuse that nothing of a group serves. A group of one is away in every release, so it
     * gets the time that a release takes.
     *
     * @param millisToServe how long the group's last task took to serve; null if that is not known
     */
    public long outageGraceMillis(@Nullable Group group, int desired, @Nullable Long millisToServe) {
        long healthyDeadline = group == null ? 0 : group.healthyDeadlineMillis();
        long release = millisToServe == null ? healthyDeadline : 2 * millisToServe;
        return Math.max(outageGrace.toMillis(), desired == 1 ? release : 0);
    }
}
