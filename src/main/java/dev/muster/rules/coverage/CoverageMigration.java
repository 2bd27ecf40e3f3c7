package dev.muster.rules.coverage;

import dev.muster.rules.DeadlineQueue;
import dev.muster.rules.RuleContext;
import dev.muster.rules.Store;
import dev.muster.state.Due;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.Node;
import dev.muster.state.coverage.CoverageCell;
import dev.muster.state.coverage.CoveredJob;
import dev.muster.state.coverage.Placement;
import dev.muster.state.coverage.SystemJobEvent;
import dev.muster.state.coverage.SystemJobEvent.Inheritance;
import dev.muster.state.job.Presence;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Format version 1 kept all system and sysbatch jobs under the one key of the coverage stage. Flink cannot move state
 * between keys, so this sends each job's part to the job's own key, as an event.
 */
final class CoverageMigration {
    private final Store.Table<String, CoveredJob> jobs;
    private final Store.Table<String, Presence> presences;
    private final Store.Table<String, CoverageCell> cells;
    private final DeadlineQueue deadlines;

    /** The parts of a stored key, which is the length of the node's id, a hash sign, that id and the job's key. */
    private record CellKey(String node, String job) {
        static CellKey parse(String key) {
            int start = key.indexOf('#') + 1;
            int end = start + Integer.parseInt(key.substring(0, start - 1));
            return new CellKey(key.substring(start, end), key.substring(end));
        }
    }

    CoverageMigration(Store store) {
        this.jobs = store.table("jobs", String.class, CoveredJob.class);
        this.presences = store.table("presences", String.class, Presence.class);
        this.cells = store.table("cells", String.class, CoverageCell.class);
        this.deadlines = new DeadlineQueue(store);
    }

    boolean isDone() {
        return jobs.isEmpty() && presences.isEmpty() && deadlines.next() == RuleContext.NEVER;
    }

    /** Sends everything on and forgets it. Gives the placements of the jobs. */
    List<Placement> handOver(Collection<Node> nodes, RuleContext context) {
        List<Placement> placements = new ArrayList<>();
        long lastSeq = context.giveUpRows();
        byJob().forEach((key, inheritance) -> {
            JobId id = JobId.ofKey(key);
            Placement placement =
                    inheritance.job() == null ? null : inheritance.job().placement();
            context.send(SiteLogic.event(id, SystemJobEvent.Kind.INHERITANCE, context)
                    // Before whatever the job's own stage has sent since the restore.
                    .clock(0)
                    .inheritance(inheritance)
                    .sites(placement == null ? List.of() : Sites.of(placement, nodes))
                    .lastRemoval(lastSeq)
                    .build());
            context.send(
                    SiteLogic.event(id, SystemJobEvent.Kind.REFRESH, context).build());
            if (placement != null) {
                placements.add(placement);
            }
        });
        jobs.clear();
        presences.clear();
        cells.clear();
        deadlines.clear();
        return placements;
    }

    private Map<String, Inheritance> byJob() {
        Map<String, Inheritance> byJob = new TreeMap<>();
        Function<String, Inheritance> of = job -> byJob.computeIfAbsent(
                job, unused -> new Inheritance(jobs.get(job), new HashMap<>(), new HashMap<>(), new ArrayList<>()));
        for (String job : jobs.all().keySet()) {
            var unused = of.apply(job);
        }
        presences.all().forEach((stored, presence) -> {
            CellKey key = CellKey.parse(stored);
            of.apply(key.job()).presences().put(key.node(), presence);
        });
        cells.all().forEach((stored, cell) -> {
            CellKey key = CellKey.parse(stored);
            of.apply(key.job()).cells().put(key.node(), cell);
        });
        for (Due due = deadlines.poll(RuleContext.NEVER); due != null; due = deadlines.poll(RuleContext.NEVER)) {
            CellKey key = CellKey.parse(due.id());
            of.apply(key.job()).deadlines().add(new Due(due.time(), due.kind(), key.node()));
        }
        return byJob;
    }
}
