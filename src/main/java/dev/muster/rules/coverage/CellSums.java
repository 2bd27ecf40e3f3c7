package dev.muster.rules.coverage;

import dev.muster.log.row.ClientStatus;
import dev.muster.log.row.CoverageRow;
import dev.muster.rules.Counts;
import dev.muster.rules.Policy;
import dev.muster.state.cluster.JobType;
import dev.muster.state.coverage.CoverageCell;
import dev.muster.state.coverage.CoveredJob;
import dev.muster.state.coverage.Placement;
import dev.muster.state.coverage.Replica;
import dev.muster.state.coverage.ReplicaSums;
import dev.muster.state.coverage.ReplicaSumsBuilder;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A mutable accumulator for a system job's totals, used while its per-node cells are recounted. */
final class CellSums {
    private final CoveredJob job;
    private final Map<String, Integer> byStatus;
    private final Map<String, ReplicaSums> groups;
    private int covered;
    private int fitting;

    CellSums(CoveredJob job) {
        this.job = job;
        byStatus = new HashMap<>(job.byStatus());
        groups = new HashMap<>(job.groups());
        covered = job.covered();
        fitting = job.fitting();
    }

    void add(CoverageCell cell, int sign) {
        if (cell.counted() != null) {
            Counts.add(byStatus, cell.counted(), sign);
        }
        covered += sign * Counts.one(cell.covered());
        fitting += sign * Counts.one(cell.fits());
        cell.replicas()
                .forEach((name, replica) ->
                        groups.put(name, plus(groups.getOrDefault(name, ReplicaSums.NONE), replica, sign)));
    }

    private static ReplicaSums plus(ReplicaSums sums, Replica replica, int sign) {
        Map<Replica.State, Integer> counts = new HashMap<>(sums.counts());
        Counts.add(counts, replica.state(), sign);
        Map<Replica.Lapse, Integer> lapses = replica.lapses().isEmpty() ? sums.lapses() : new HashMap<>(sums.lapses());
        replica.lapses().forEach(lapse -> Counts.add(lapses, lapse, sign));
        return ReplicaSumsBuilder.builder(sums)
                .counts(counts)
                .lapses(lapses)
                .tried(sums.tried() || replica.tried())
                .millisToServe(replica.millisToServe() != null ? replica.millisToServe() : sums.millisToServe())
                .build();
    }

    CoveredJob result(long now) {
        return job.edit()
                .byStatus(byStatus)
                .groups(groups)
                .covered(covered)
                .fitting(fitting)
                .servedUntil(job.covered() > 0 && covered == 0 ? now : job.servedUntil())
                .build();
    }

    static CoverageRow row(CoveredJob job, Policy policy, long now) {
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
                placement.pool(),
                placement.type() != JobType.SYSTEM
                        ? null
                        : SystemGroup.of(job, policy, now).stream()
                                .collect(Collectors.toMap(SystemGroup::name, SystemGroup::stats)));
    }
}
