package dev.muster.state.coverage;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The sums over the replicas of one group of a system job. The times are of the last judgement, and 0 if they do not
 * apply.
 *
 * @param tried whether the group has ever served or failed
 * @param millisToServe that of the replica that last changed and has one
 * @param outageSince since when it serves nowhere
 * @param overBudgetSince since when it would be over its budget without any excuse
 * @param sharedUntil until when it is no node's own agent, because it has served on several at once
 * @param lapses those of the replicas, from which the end of an excuse is forecast
 */
@RecordBuilder
public record ReplicaSums(
        Map<Replica.State, Integer> counts,
        boolean tried,
        @Nullable Long millisToServe,
        long outageSince,
        long overBudgetSince,
        long sharedUntil,
        Map<Replica.Lapse, Integer> lapses) {
    public static final ReplicaSums NONE = new ReplicaSums(Map.of(), false, null, 0, 0, 0, Map.of());
}
