package dev.muster.view.drain;

import dev.muster.log.read.Freshness;
import java.util.List;
import java.util.Map;

/**
 * The input of a drain verdict, taken from one snapshot.
 *
 * @param rules one for each cluster whose nodes are to drain; none if there are reasons
 * @param reasons why the snapshot gives no answer
 * @param settled whether a later snapshot is not worth waiting for
 */
record Evidence(List<DrainRule> rules, List<String> reasons, Map<String, Freshness> freshness, boolean settled) {
    static Evidence lacking(List<String> reasons, Map<String, Freshness> freshness, boolean settled) {
        return new Evidence(List.of(), reasons, freshness, settled);
    }

    /** Whether a live cluster has instances whose check results are unknown, and may yet come in. */
    boolean awaitsChecks() {
        return freshness.values().stream().anyMatch(Freshness::live)
                && rules.stream()
                        .map(DrainRule::drain)
                        .flatMap(Drain::jobRowsHere)
                        .flatMap(job -> job.groups().values().stream())
                        .anyMatch(group -> group.unknownChecks() != null);
    }

    /** Whether it is from the end of a replay, and so will never change. */
    boolean ended() {
        return !freshness.isEmpty()
                && freshness.values().stream().allMatch(cluster -> cluster.state() == Freshness.State.ENDED);
    }
}
