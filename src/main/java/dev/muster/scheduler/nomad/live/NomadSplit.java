package dev.muster.scheduler.nomad.live;

import dev.muster.state.cluster.JobId;
import java.util.List;
import org.apache.flink.api.connector.source.SourceSplit;

/**
 * What the source checkpoints. Its field names are stored.
 *
 * @param clock the latest event timestamp that it has assigned
 * @param jobs the jobs it has reported and not removed, so that it can remove them once a listing lacks them
 * @param nodes the same for nodes
 */
record NomadSplit(Cursor cursor, long clock, List<JobId> jobs, List<String> nodes) implements SourceSplit {
    static final NomadSplit START = new NomadSplit(Cursor.START, 0, List.of(), List.of());

    @Override
    public String splitId() {
        return "nomad";
    }
}
