package dev.muster.log.row;

import dev.muster.state.job.GroupState;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The figures of one group of a system job, in nodes.
 *
 * @param desired the nodes that fit it, are not retiring, and are up or in a planned shutdown
 * @param available the nodes where it serves
 * @param unavailable those of the desired where it does not
 * @param maxUnavailable null for no limit
 * @param outageAllowed whether it may serve nowhere while its nodes are drained
 * @param nodeAgent whether that is because only one node fits it and it sets no budget
 * @param updating true while a rolling update takes its nodes one after another; otherwise null
 */
public record SystemGroupStats(
        GroupState state,
        int desired,
        int available,
        int unavailable,
        @Nullable Integer maxUnavailable,
        boolean outageAllowed,
        boolean nodeAgent,
        @Nullable Boolean updating) {

    /** The name of the one group of a job that declares none. It stands for all of the job's tasks. */
    public static final String WHOLE_JOB = "*";

    /** Whether counts by group have any of this one. */
    public static boolean has(@Nullable Map<String, ?> byGroup, String group) {
        return byGroup != null && (group.equals(WHOLE_JOB) ? !byGroup.isEmpty() : byGroup.containsKey(group));
    }
}
