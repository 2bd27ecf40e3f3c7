package dev.muster.rules.coverage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.muster.model.ClientStatus;
import dev.muster.model.CoverageRow;
import dev.muster.model.Topic;
import dev.muster.rules.Agenda;
import dev.muster.rules.ClientStatusRule;
import dev.muster.rules.Counts;
import dev.muster.rules.Ledger;
import dev.muster.rules.Moment;
import dev.muster.rules.Policy;
import dev.muster.rules.ServiceStatus;
import dev.muster.rules.Store;
import dev.muster.rules.Watch;
import dev.muster.rules.Words;
import dev.muster.state.CoverageCell;
import dev.muster.state.CoverageCellBuilder;
import dev.muster.state.CoverageEvent;
import dev.muster.state.CoveredJob;
import dev.muster.state.Due;
import dev.muster.state.Episode;
import dev.muster.state.Finding;
import dev.muster.state.JobId;
import dev.muster.state.Node;
import dev.muster.state.Placement;
import dev.muster.state.Presence;
import dev.muster.state.Rule;
import dev.muster.state.Subject;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Holds all system and sysbatch jobs against all nodes, under one key.
 *
 * <p>A cell lives as long as its job and its node do. Their stages own their expiry, and say so here. A job that
 * changes to another type keeps its rows on nodes here, so that they change owner at most once.
 */
public final class CoverageLedger implements Ledger<CoverageEvent> {
    private final Policy policy;
    private final Store.Table<String, Node> nodes;
    private final Store.Table<String, CoveredJob> jobs;
    private final Store.Table<String, Presence> presences;
    private final Store.Table<String, CoverageCell> cells;
    private final Agenda agenda;

    public CoverageLedger(Store store, Policy policy) {
        this.policy = policy;
        this.nodes = store.table("nodes", String.class, Node.class);
        this.jobs = store.table("jobs", String.class, CoveredJob.class);
        this.presences = store.table("presences", String.class, Presence.class);
        this.cells = store.table("cells", String.class, CoverageCell.class);
        this.agenda = new Agenda(store);
    }

    @Override
    public void apply(CoverageEvent event, Moment at) {
        Node node = event.node();
        if (node != null) {
            nodes.set(node.id(), node.deleted() ? null : node);
            jobs.all().values().forEach(job -> update(job, node, at));
        } else if (event.presence() != null) {
            place(requireNonNull(event.job()), requireNonNull(event.nodeId()), event.presence(), at);
        } else {
            at.takeOver(Topic.CLIENT_STATUS, event.lastRemoval());
            register(requireNonNull(event.job()), event.placement(), at);
        }
    }

    private void place(JobId id, String nodeId, Presence presence, Moment at) {
        presences.set(key(id, nodeId), presence.isEmpty() ? null : presence);
        CoveredJob job = jobs.get(id.key());
        Node node = nodes.get(nodeId);
        if (job == null) {
            ServiceStatus.write(id, nodeId, presence, at);
        } else if (node != null) {
            update(job, node, at);
        }
    }

    private void register(JobId id, @Nullable Placement placement, Moment at) {
        CoveredJob known = jobs.get(id.key());
        if (placement != null) {
            CoveredJob job = known == null
                    ? new CoveredJob(placement, Map.of(), 0, 0)
                    : new CoveredJob(placement, known.byStatus(), known.covered(), known.fitting());
            store(recount(job, nodes.all().values(), at), at);
        } else if (known != null) {
            nodes.all().keySet().forEach(node -> removeCell(known.placement(), node, at));
            jobs.set(id.key(), null);
            at.remove(Topic.JOB_COVERAGE, List.of(id.namespace(), id.job()));
        }
    }

    private void update(CoveredJob job, Node node, Moment at) {
        CoveredJob recounted = recount(job, List.of(node), at);
        if (!recounted.equals(job)) {
            store(recounted, at);
        }
    }

    /** Brings the job's cells on these nodes up to date. */
    private CoveredJob recount(CoveredJob job, Collection<Node> changed, Moment at) {
        Placement placement = job.placement();
        Sums sums = new Sums(job);
        for (Node node : changed) {
            CoverageCell before = cells.get(key(placement.id(), node.id()));
            if (before != null) {
                sums.add(before, -1);
            }
            if (node.deleted()
                    || !ClientStatusRule.inDatacenters(
                            placement.datacenters(), requireNonNullElse(node.datacenter(), ""))) {
                removeCell(placement, node.id(), at);
            } else {
                sums.add(updateCell(placement, node, before, at), 1);
            }
        }
        return new CoveredJob(placement, sums.byStatus, sums.covered, sums.fitting);
    }

    /** A job's sums while its cells change. */
    private static final class Sums {
        private final Map<String, Integer> byStatus;
        private int covered;
        private int fitting;

        Sums(CoveredJob job) {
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
    }

    private void store(CoveredJob job, Moment at) {
        JobId id = job.placement().id();
        jobs.set(id.key(), job);
        Map<String, Integer> all = new HashMap<>();
        for (ClientStatus status : ClientStatus.values()) {
            all.put(status.toString(), Counts.of(job.byStatus(), status.toString()));
        }
        Placement placement = job.placement();
        at.put(new CoverageRow(
                id.namespace(),
                id.job(),
                Counts.total(job.byStatus()),
                all,
                job.covered(),
                job.fitting() == 0 && Expectation.wantsToRun(placement),
                placement.datacenters(),
                placement.pool()));
    }

    private CoverageCell updateCell(Placement job, Node node, @Nullable CoverageCell before, Moment at) {
        String key = key(job.id(), node.id());
        Presence presence = requireNonNullElseGet(presences.get(key), Presence::new);
        NodeCoverage here = new NodeCoverage(job, node, presence);
        at.put(here.row());

        Episode episode = before == null ? null : before.episode();
        CoverageCell cell = here.cell(before, policy, at.now())
                .episode(job.stopped() ? Watch.end(episode, at) : episode)
                .build();
        cells.set(key, cell);
        if (violated(cell, at) != (episode != null && episode.falseSince() == null)) {
            agenda.add(at.now(), Due.Kind.COVERAGE, key);
        }
        if (cell.excusedUntil() > at.now() && (before == null || before.excusedUntil() != cell.excusedUntil())) {
            agenda.add(cell.excusedUntil(), Due.Kind.COVERAGE, key);
        }
        return cell;
    }

    private static boolean violated(CoverageCell cell, Moment at) {
        return cell.problem() != null && cell.excusedUntil() <= at.now();
    }

    private void removeCell(Placement job, String node, Moment at) {
        CoverageCell cell = cells.get(key(job.id(), node));
        if (cell != null) {
            Watch.end(cell.episode(), at);
            cells.set(key(job.id(), node), null);
            at.remove(
                    Topic.CLIENT_STATUS, List.of(job.id().namespace(), job.id().job(), node));
        }
    }

    @Override
    public void settle(Moment at) {
        for (Due due = agenda.poll(at.now()); due != null; due = agenda.poll(at.now())) {
            CoverageCell cell = cells.get(due.id());
            if (cell == null) {
                continue;
            }
            Subject subject = cell.subject();
            Episode episode = Watch.of(policy, Rule.COVERAGE, subject)
                    .judge(
                            cell.episode(),
                            violated(cell, at),
                            () -> Finding.of("System job %s/%s is missing on %s: %s."
                                            .formatted(
                                                    subject.namespace(),
                                                    subject.job(),
                                                    Words.node(subject),
                                                    cell.problem()))
                                    .build(),
                            at);
            cells.set(
                    due.id(), CoverageCellBuilder.builder(cell).episode(episode).build());
            if (Watch.due(episode) != Moment.NEVER && Watch.due(episode) != Watch.due(cell.episode())) {
                agenda.add(Watch.due(episode), Due.Kind.COVERAGE, due.id());
            }
        }
    }

    @Override
    public void refresh(Moment at) {
        Collection<Node> all = nodes.all().values();
        jobs.all().values().forEach(job -> store(recount(job, all, at), at));
        cells.all().forEach((key, cell) -> {
            if (cell.problem() != null || cell.episode() != null) {
                Watch.restate(cell.episode(), at);
                agenda.add(at.now(), Due.Kind.COVERAGE, key);
            }
        });
    }

    @Override
    public long due() {
        return agenda.next();
    }

    @Override
    public boolean isEmpty() {
        return nodes.isEmpty() && jobs.isEmpty() && presences.isEmpty() && agenda.next() == Moment.NEVER;
    }

    private static String key(JobId job, String node) {
        return node.length() + "#" + node + job.key();
    }
}
