package dev.muster.rules;

import dev.muster.log.row.ClientStatusRowBuilder;
import dev.muster.log.row.StreamName;
import dev.muster.state.cluster.JobId;
import dev.muster.state.job.Explanation;
import dev.muster.state.job.Presence;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code client-status} row of a service or batch job, which needs nothing but the job's own tasks. */
public final class ServiceStatus {
    private ServiceStatus() {}

    /** Upserts the job's row for a node, or removes it if the job has no counted task there. */
    public static void write(JobId id, String node, @Nullable Presence presence, Policy policy, RuleContext context) {
        if (presence == null || presence.counted.isEmpty()) {
            context.remove(StreamName.CLIENT_STATUS, List.of(id.namespace(), id.job(), node));
            return;
        }
        if (!policy.writes(StreamName.CLIENT_STATUS)) {
            return;
        }
        Explanation why = presence.explanations.isEmpty()
                ? null
                : Collections.min(presence.explanations.keySet(), Explanation.MOST_TELLING_FIRST);
        context.put(row(id, node, presence, why)
                .nodeName(presence.nodeName)
                .status(ClientStatusRule.of(Counts.total(presence.counted), presence.counted))
                .expected(true)
                .reserved(unlessEmpty(presence.reserved))
                .ailing(unlessEmpty(presence.ailing))
                .warmingUp(unlessEmpty(presence.warmingUp))
                .build());
    }

    /** The fields that a system job's row has too. */
    public static ClientStatusRowBuilder row(JobId id, String node, Presence presence, @Nullable Explanation why) {
        return ClientStatusRowBuilder.builder()
                .namespace(id.namespace())
                .job(id.job())
                .node(node)
                .message(why == null ? null : why.message())
                .nextTry(why == null ? null : why.nextTry())
                .serving(Map.copyOf(presence.serving))
                .failingChecks(SummaryText.checkNames(presence.failingChecks.keySet()))
                .starting(unlessEmpty(presence.starting))
                .unknownChecks(unlessEmpty(presence.unknownChecks))
                .unseenChecks(unlessEmpty(presence.unseenChecks));
    }

    private static @Nullable Map<String, Integer> unlessEmpty(Map<String, Integer> counts) {
        return counts.isEmpty() ? null : Map.copyOf(counts);
    }
}
