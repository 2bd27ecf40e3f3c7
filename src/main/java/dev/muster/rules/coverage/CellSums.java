package dev.muster.rules.coverage;

import dev.muster.log.row.ClientStatus;
import dev.muster.log.row.CoverageRow;
import dev.muster.rules.Counts;
import dev.muster.state.coverage.CoverageCell;
import dev.muster.state.coverage.CoveredJob;
import dev.muster.state.coverage.Placement;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** A mutable accumulator for a system job's totals, used while its per-node cells are recounted. */
final class CellSums {
    private final CoveredJob job;
    private final Map<String, Integer> byStatus;
    private int covered;
    private int fitting;

    CellSums(CoveredJob job) {
        this.job = job;
        byStatus = new HashMap<>(job.byStatus());
        covered = job.covered();
        fitting = job.fitting();
    }

    void add(CoverageCell cell, int sign) {
        if (cell.counted() != null) {
            Counts.add(byStatus, cell.counted(), sign);
        }
        covered += sign * Counts.one(cell.covered());
        fitting += sign * Counts.one(cell.fits());
    }

    CoveredJob result(long now) {
        return job.edit()
                .byStatus(byStatus)
                .covered(covered)
                .fitting(fitting)
                .servedUntil(job.covered() > 0 && covered == 0 ? now : job.servedUntil())
                .build();
    }

    static CoverageRow row(CoveredJob job) {
        Map<String, Integer> all = new TreeMap<>();
        for (ClientStatus status : ClientStatus.values()) {
            all.put(status.toString(), Counts.of(job.byStatus(), status.toString()));
        }
        Placement placement = job.placement();
        return new CoverageRow(
                placement.id().namespace(),
                placement.id().job(),
                Counts.total(job.byStatus()),
                all,
                job.covered(),
                job.fitting() == 0 && Expectation.wantsToRun(placement),
                placement.datacenters(),
                placement.pool());
    }
}
