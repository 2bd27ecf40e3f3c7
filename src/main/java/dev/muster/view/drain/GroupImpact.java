package dev.muster.view.drain;

import static java.util.Objects.requireNonNullElse;

import dev.muster.input.update.Disruption;
import dev.muster.output.row.GroupStats;
import dev.muster.rules.SlaGate;
import dev.muster.state.JobId;
import dev.muster.state.Reason;
import dev.muster.view.read.Cluster;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a drain does to one group of a service. Its serving instances that leave are in exactly one of
 * {@code onNodes}, {@code onDraining} and {@code reserved}.
 *
 * @param onNodes those on the nodes that were asked about
 * @param onDraining those on other nodes that are already draining
 * @param reserved those, anywhere, that already spend budget
 */
public record GroupImpact(
        String cluster,
        String namespace,
        String job,
        String title,
        String group,
        int desired,
        int available,
        int unavailable,
        @Nullable Integer maxUnavailable,
        int onNodes,
        int onDraining,
        int reserved,
        int availableAfter,
        int unavailableAfter,
        boolean blocks) {
    private static final SlaGate.Standing SERVING = new SlaGate.Standing(true, true, null, 0);

    static GroupImpact of(Cluster cluster, JobId job, String name, GroupStats group, int onNodes, int onDraining) {
        int desired = requireNonNullElse(group.desired(), 0);
        int reserved = requireNonNullElse(group.reserved(), 0);
        int staying = Math.max(0, group.available() - reserved - onDraining);
        int availableAfter = Math.max(0, staying - onNodes);
        // A surplus over the desired count can leave without using any budget.
        int spentBefore = Math.max(0, desired - staying);
        int spentAfter = Math.max(0, desired - availableAfter);
        return new GroupImpact(
                cluster.name(),
                job.namespace(),
                job.job(),
                cluster.rows().jobName(job),
                name,
                desired,
                group.available(),
                requireNonNullElse(group.unavailable(), 0),
                group.maxUnavailable(),
                onNodes,
                onDraining,
                reserved,
                availableAfter,
                spentAfter,
                refuses(group.maxUnavailable(), spentBefore, spentAfter));
    }

    /** Asks the disruption gate. It takes instance numbers and the rows have only counts, so numbers are made up. */
    private static boolean refuses(@Nullable Integer budget, int spentBefore, int spentAfter) {
        SlaGate gate =
                new SlaGate(budget, IntStream.range(0, spentBefore).boxed().toList(), List.of());
        return IntStream.range(spentBefore, spentAfter)
                .mapToObj(instance -> new Disruption.Change(instance, null, Reason.MAINTENANCE, null, null, null))
                .anyMatch(change -> gate.ask(change, SERVING) != SlaGate.Verdict.ALLOWED);
    }
}
