package dev.muster.scheduler.nomad.live;

import static java.util.Objects.requireNonNullElse;

import dev.muster.state.cluster.JobId;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceSplit;

/**
 * What the source checkpoints. Its field names are stored.
 *
 * @param clock the latest event timestamp that it has assigned
 * @param jobs the jobs it has reported and not removed, so that it can remove them once a listing lacks them
 * @param nodes the same for nodes
 * @param risks the findings of {@link RiskPoller}
 */
record NomadSplit(
        Cursor cursor, long clock, List<JobId> jobs, List<String> nodes, Roster roster, Map<String, String> risks)
        implements SourceSplit {
    static final NomadSplit START = new NomadSplit(Cursor.START, 0, List.of(), List.of(), Roster.EMPTY, Map.of());

    /** Releases up to 0.2.0 stored neither roster nor risks. */
    NomadSplit {
        roster = requireNonNullElse(roster, Roster.EMPTY);
        risks = requireNonNullElse(risks, Map.of());
    }

    @Override
    public String splitId() {
        return "nomad";
    }
}
