package dev.muster.rules.coverage;

import dev.muster.rules.DeadlineQueue;
import dev.muster.rules.Store;
import dev.muster.state.coverage.CoverageCell;
import dev.muster.state.coverage.CoveredJob;
import dev.muster.state.coverage.Site;
import dev.muster.state.job.Presence;

/**
 * The stored state of a system or sysbatch job in {@code by-system-job}. The tables are keyed by node.
 *
 * @param outdated the cells whose finding is to be renewed, so that the others need not be read
 */
public record CoverageTables(
        Store.Cell<CoveredJob> job,
        Store.Table<String, Site> sites,
        Store.Table<String, Presence> presences,
        Store.Table<String, CoverageCell> cells,
        Store.Table<String, Boolean> outdated,
        DeadlineQueue deadlines) {
    static CoverageTables in(Store store) {
        return new CoverageTables(
                store.cell("job", CoveredJob.class),
                store.table("sites", String.class, Site.class),
                store.table("presences", String.class, Presence.class),
                store.table("cells", String.class, CoverageCell.class),
                store.table("outdated-findings", String.class, Boolean.class),
                new DeadlineQueue(store));
    }
}
