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

    List<Drain> drains() {
        return rules.stream().map(DrainRule::drain).toList();
    }

    /** Whether a result from it is final. One that is {@code open} may be changed by check results. */
    boolean decides(boolean open) {
        return settled && !(open && awaitsChecks());
    }

    /** Whether a live cluster has instances whose check results are unknown, and may yet come in. */
    private boolean awaitsChecks() {
        return freshness.values().stream().anyMatch(Freshness::live)
                && rules.stream()
                        .map(DrainRule::drain)
                        .flatMap(Drain::jobRowsHere)
                        .flatMap(job -> job.groups().values().stream())
                        .anyMatch(group -> group.unknownChecks() != null);
    }
}
