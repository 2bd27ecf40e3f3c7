package dev.muster.rules.coverage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.muster.output.row.ClientStatus;
import dev.muster.output.row.CoverageRow;
import dev.muster.output.row.StreamName;
import dev.muster.rules.ClientStatusRule;
import dev.muster.rules.Counts;
import dev.muster.rules.DeadlineQueue;
import dev.muster.rules.KeyedLogic;
import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.ServiceStatus;
import dev.muster.rules.Store;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.state.CoverageCell;
import dev.muster.state.CoverageCellBuilder;
import dev.muster.state.CoverageEvent;
import dev.muster.state.CoveredJob;
import dev.muster.state.CoveredJobBuilder;
import dev.muster.state.Due;
import dev.muster.state.Episode;
import dev.muster.state.JobId;
import dev.muster.state.Node;
import dev.muster.state.Placement;
import dev.muster.state.Presence;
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
public final class CoverageLogic implements KeyedLogic<CoverageEvent> {
    private final Policy policy;
    private final Store.Table<String, Node> nodes;
    private final Store.Table<String, CoveredJob> jobs;
    private final Store.Table<String, Presence> presences;
    private final Store.Table<String, CoverageCell> cells;
    private final DeadlineQueue deadlines;

    public CoverageLogic(Store store, Policy policy) {
        this.policy = policy;
        this.nodes = store.table("nodes", String.class, Node.class);
        this.jobs = store.table("jobs", String.class, CoveredJob.class);
        this.presences = store.table("presences", String.class, Presence.class);
        this.cells = store.table("cells", String.class, CoverageCell.class);
        this.deadlines = new DeadlineQueue(store);
    }

    @Override
    public void apply(CoverageEvent event, RuleContext context) {
        Node node = event.node();
        if (node != null) {
            nodes.set(node.id(), node.deleted() ? null : node);
            jobs.all().values().forEach(job -> update(job, node, true, context));
        } else if (event.presence() != null) {
            place(requireNonNull(event.job()), requireNonNull(event.nodeId()), event.presence(), context);
        } else {
            context.takeOver(StreamName.CLIENT_STATUS, event.lastRemoval());
            register(requireNonNull(event.job()), event.placement(), context);
        }
    }

    private void place(JobId id, String nodeId, Presence presence, RuleContext context) {
        presences.set(key(id, nodeId), presence.isEmpty() ? null : presence);
        CoveredJob job = jobs.get(id.key());
        Node node = nodes.get(nodeId);
        if (job == null) {
            ServiceStatus.write(id, nodeId, presence, context);
        } else if (node != null) {
            update(job, node, false, context);
        }
    }

    private void register(JobId id, @Nullable Placement placement, RuleContext context) {
        CoveredJob known = jobs.get(id.key());
        if (placement != null) {
            CoveredJob job = known == null
                    ? CoveredJobBuilder.builder()
                            .placement(placement)
                            .byStatus(Map.of())
                            .build()
                    : StrandingUpdates.update(known, placement, context.now());
            store(recount(job, nodes.all().values(), context), context);
            if (known != null && !known.placement().meta().equals(placement.meta())) {
                judgeEpisodesAgain(id, context);
            }
        } else if (known != null) {
            nodes.all().keySet().forEach(node -> removeCell(known.placement(), node, context));
            ViolationLifecycle.end(known.rollout(), context);
            jobs.set(id.key(), null);
            context.remove(StreamName.JOB_COVERAGE, List.of(id.namespace(), id.job()));
        }
    }

    /** Other meta may select another override. */
    private void judgeEpisodesAgain(JobId id, RuleContext context) {
        for (String node : nodes.all().keySet()) {
            CoverageCell cell = cells.get(key(id, node));
            if (cell != null && cell.episode() != null) {
                deadlines.add(context.now(), Due.Kind.COVERAGE, key(id, node));
            }
        }
    }

    private Map<String, String> meta(Subject subject) {
        JobId id = new JobId(requireNonNull(subject.namespace()), requireNonNull(subject.job()));
        return requireNonNull(jobs.get(id.key())).placement().meta();
    }

    private void update(CoveredJob job, Node node, boolean nodeChanged, RuleContext context) {
        CoveredJob recounted = recount(job, List.of(node), context);
        if (nodeChanged && recounted.fitting() != job.fitting()) {
            recounted = recounted.edit().narrowed(false).build();
        }
        if (!recounted.equals(job)) {
            store(recounted, context);
        }
    }

    /** Brings the job's cells on these nodes up to date. */
    private CoveredJob recount(CoveredJob job, Collection<Node> changed, RuleContext context) {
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
                removeCell(placement, node.id(), context);
            } else {
                sums.add(updateCell(placement, node, before, context), 1);
            }
        }
        return job.edit()
                .byStatus(sums.byStatus)
                .covered(sums.covered)
                .fitting(sums.fitting)
                .servedUntil(job.covered() > 0 && sums.covered == 0 ? context.now() : job.servedUntil())
                .build();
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

    private void store(CoveredJob job, RuleContext context) {
        JobId id = job.placement().id();
        jobs.set(id.key(), job);
        if (job.rollout() != null || StrandingUpdates.stranded(job)) {
            deadlines.add(context.now(), Due.Kind.ROLLOUT, id.key());
        }
        Map<String, Integer> all = new HashMap<>();
        for (ClientStatus status : ClientStatus.values()) {
            all.put(status.toString(), Counts.of(job.byStatus(), status.toString()));
        }
        Placement placement = job.placement();
        context.put(new CoverageRow(
                id.namespace(),
                id.job(),
                Counts.total(job.byStatus()),
                all,
                job.covered(),
                job.fitting() == 0 && Expectation.wantsToRun(placement),
                placement.datacenters(),
                placement.pool()));
    }

    private CoverageCell updateCell(Placement job, Node node, @Nullable CoverageCell before, RuleContext context) {
        String key = key(job.id(), node.id());
        Presence presence = requireNonNullElseGet(presences.get(key), Presence::new);
        NodeCoverage here = new NodeCoverage(job, node, presence, before);
        context.put(here.row());

        Episode episode = before == null ? null : before.episode();
        CoverageCell cell = here.cell(before, policy, context.now())
                .episode(job.stopped() ? ViolationLifecycle.end(episode, context) : episode)
                .build();
        cells.set(key, cell);
        if (CoverageRule.violated(cell, context) != (episode != null && episode.falseSince() == null)) {
            deadlines.add(context.now(), Due.Kind.COVERAGE, key);
        }
        if (cell.excusedUntil() > context.now() && (before == null || before.excusedUntil() != cell.excusedUntil())) {
            deadlines.add(cell.excusedUntil(), Due.Kind.COVERAGE, key);
        }
        return cell;
    }

    private void removeCell(Placement job, String node, RuleContext context) {
        CoverageCell cell = cells.get(key(job.id(), node));
        if (cell != null) {
            ViolationLifecycle.end(cell.episode(), context);
            cells.set(key(job.id(), node), null);
            context.remove(
                    StreamName.CLIENT_STATUS,
                    List.of(job.id().namespace(), job.id().job(), node));
        }
    }

    @Override
    public void settle(RuleContext context) {
        for (Due due = deadlines.poll(context.now()); due != null; due = deadlines.poll(context.now())) {
            if (due.kind() == Due.Kind.ROLLOUT) {
                judgeJob(due, context);
            } else {
                judgeCell(due, context);
            }
        }
    }

    private void judgeCell(Due due, RuleContext context) {
        CoverageCell cell = cells.get(due.id());
        if (cell != null) {
            Episode episode = CoverageRule.judge(cell, meta(cell.subject()), policy, context);
            cells.set(
                    due.id(), CoverageCellBuilder.builder(cell).episode(episode).build());
            renew(due, cell.episode(), episode);
        }
    }

    private void judgeJob(Due due, RuleContext context) {
        CoveredJob job = jobs.get(due.id());
        if (job != null) {
            Episode episode = StrandingUpdates.judge(job, policy, context);
            jobs.set(due.id(), job.edit().rollout(episode).build());
            renew(due, job.rollout(), episode);
        }
    }

    private void renew(Due due, @Nullable Episode before, @Nullable Episode after) {
        long next = ViolationLifecycle.due(after);
        if (next != RuleContext.NEVER && next != ViolationLifecycle.due(before)) {
            deadlines.add(next, due.kind(), due.id());
        }
    }

    @Override
    public void refresh(RuleContext context) {
        Collection<Node> all = nodes.all().values();
        for (CoveredJob job : jobs.all().values()) {
            store(recount(job, all, context), context);
            ViolationLifecycle.restate(job.rollout(), context);
        }
        cells.all().forEach((key, cell) -> {
            if (cell.problem() != null || cell.episode() != null) {
                ViolationLifecycle.restate(cell.episode(), context);
                deadlines.add(context.now(), Due.Kind.COVERAGE, key);
            }
        });
    }

    @Override
    public long due() {
        return deadlines.next();
    }

    @Override
    public boolean isEmpty() {
        return nodes.isEmpty() && jobs.isEmpty() && presences.isEmpty() && deadlines.next() == RuleContext.NEVER;
    }

    private static String key(JobId job, String node) {
        return node.length() + "#" + node + job.key();
    }
}
