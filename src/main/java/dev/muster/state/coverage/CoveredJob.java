package dev.muster.state.coverage;

import static java.util.Objects.requireNonNullElse;

import dev.muster.state.violation.Episode;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A system or sysbatch job, and the sums over its cells.
 *
 * @param byStatus how many of its expected nodes have each status
 * @param servedUntil when it last stopped serving anywhere
 * @param narrowed whether an update changed what it needs while it served, and no node has changed its fit since
 * @param outage the episode of {@code system-outage}
 * @param outageDue when time alone will next change that; null for never
 */
@RecordBuilder
public record CoveredJob(
        Placement placement,
        Map<String, Integer> byStatus,
        int covered,
        int fitting,
        long servedUntil,
        boolean narrowed,
        @Nullable Episode rollout,
        Map<String, ReplicaSums> groups,
        @Nullable Episode outage,
        @Nullable Long outageDue) {

    public CoveredJob {
        groups = requireNonNullElse(groups, Map.of());
    }

    public CoveredJobBuilder edit() {
        return CoveredJobBuilder.builder(this);
    }
}
