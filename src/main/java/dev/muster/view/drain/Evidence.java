package dev.muster.view.drain;

import dev.muster.log.read.Freshness;
import java.util.List;
import java.util.Map;

/**
 * The input of a drain verdict, taken from one snapshot.
 *
 * @param drains one for each cluster with its rule; none if there are reasons
 * @param reasons why the snapshot gives no answer
 * @param settled whether a later snapshot is not worth waiting for
 */
record Evidence(List<Ruled> drains, List<String> reasons, Map<String, Freshness> freshness, boolean settled) {
    /** A drain whose rows are fresh and consistent, and the rule to judge it by. */
    record Ruled(Drain drain, DrainRule rule) {}

    static Evidence lacking(List<String> reasons, Map<String, Freshness> freshness, boolean settled) {
        return new Evidence(List.of(), reasons, freshness, settled);
    }

    /** Whether a live cluster has instances whose check results are unknown, and may yet come in. */
    boolean awaitsChecks() {
        return freshness.values().stream().anyMatch(Freshness::live)
                && drains.stream()
                        .anyMatch(each -> each.drain().jobsHere().stream()
                                .map(each.drain().cluster().rows().jobs()::get)
                                .flatMap(job -> job.groups().values().stream())
                                .anyMatch(group -> group.unknownChecks() != null));
    }

    /** Whether it is from the end of a replay, and so will never change. */
    boolean ended() {
        return !freshness.isEmpty()
                && freshness.values().stream().allMatch(cluster -> cluster.state() == Freshness.State.ENDED);
    }
}
