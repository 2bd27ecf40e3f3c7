package dev.muster.rules.coverage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.muster.log.row.StreamName;
import dev.muster.rules.KeyedLogic;
import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.ServiceStatus;
import dev.muster.rules.Store;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.state.Due;
import dev.muster.state.cluster.JobId;
import dev.muster.state.coverage.CoverageCell;
import dev.muster.state.coverage.CoverageCellBuilder;
import dev.muster.state.coverage.CoveredJob;
import dev.muster.state.coverage.CoveredJobBuilder;
import dev.muster.state.coverage.Placement;
import dev.muster.state.coverage.Replica;
import dev.muster.state.coverage.Site;
import dev.muster.state.coverage.SystemJobEvent;
import dev.muster.state.job.Presence;
import dev.muster.state.violation.Episode;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The logic of {@code by-system-job}: compares where one system or sysbatch job should run with where it does.
 *
 * <p>It keeps one cell per node, with no TTL of its own: {@code by-job} and {@code by-node} send an event when the job
 * or node expires. A job that changes to another type keeps its {@code client-status} rows here, so that they change
 * owner at most once.
 *
 * <p>Presence events come from {@code by-job} and placement events through {@code coverage}, so those of one instant
 * can arrive in either order, and both orders must give the same result.
 */
public final class CoverageLogic implements KeyedLogic<SystemJobEvent> {
    /** Puts state that a restore has moved here from another stage into the tables. */
    public interface Importer {
        /** Returns whether {@link CoverageLogic#refresh} is to run next. */
        boolean adopt(byte[] migrated, CoverageTables tables, RuleContext context);
    }

    private final Policy policy;
    private final CoverageTables tables;
    private final Importer importer;

    /** The rows of {@code client-status} that this instant has touched, by node; null where there is no cell. */
    private final Map<String, @Nullable NodeCoverage> dirtyRows = new LinkedHashMap<>();

    private boolean dirtyJobRow;
    private @Nullable JobId id;

    public CoverageLogic(Store store, Policy policy, Importer importer) {
        this.policy = policy;
        this.tables = CoverageTables.in(store);
        this.importer = importer;
    }

    @Override
    public void apply(SystemJobEvent event, RuleContext context) {
        id = event.job();
        switch (event.kind()) {
            case PRESENCE -> place(requireNonNull(event.nodeId()), requireNonNull(event.presence()), context);
            case PLACEMENT -> register(event.placement(), event.sites(), context);
            case NODE -> requireNonNull(event.sites()).forEach(site -> changeNode(site, context));
            case MIGRATED -> {
                if (importer.adopt(requireNonNull(event.migrated()), tables, context)) {
                    refresh(context);
                }
            }
        }
        context.takeOver(StreamName.CLIENT_STATUS, event.lastRemoval());
    }

    private void place(String node, Presence presence, RuleContext context) {
        tables.presences().set(node, presence.isEmpty() ? null : presence);
        CoveredJob job = tables.job().get();
        if (job == null) {
            dirtyRows.put(node, null);
        } else {
            recountNode(job, node, context);
        }
    }

    private void recountNode(CoveredJob job, String node, RuleContext context) {
        if (tables.sites().get(node) != null) {
            storeIfChanged(job, recount(job, List.of(node), context), context);
        }
    }

    private void changeNode(Site site, RuleContext context) {
        tables.sites().set(site.node(), site.gone() ? null : site);
        CoveredJob job = requireNonNull(tables.job().get());
        CoveredJob recounted = recount(job, List.of(site.node()), context);
        storeIfChanged(
                job,
                recounted.fitting() == job.fitting()
                        ? recounted
                        : recounted.edit().narrowed(false).build(),
                context);
    }

    /** @param newSites null if they stay as they are */
    private void register(@Nullable Placement placement, @Nullable List<Site> newSites, RuleContext context) {
        CoveredJob known = tables.job().get();
        Set<String> nodes = new HashSet<>(tables.sites().all().keySet());
        if (placement == null) {
            if (known != null) {
                withdraw(known, nodes, context);
            }
            return;
        }
        if (newSites != null) {
            tables.sites().clear();
            for (Site site : newSites) {
                tables.sites().set(site.node(), site);
                nodes.add(site.node());
            }
        }
        if (known == null) {
            // Rewrite the rows from before the job became a system job.
            tables.presences().all().keySet().forEach(node -> dirtyRows.put(node, null));
        }
        CoveredJob job = known == null
                ? CoveredJobBuilder.builder()
                        .placement(placement)
                        .byStatus(Map.of())
                        .build()
                : StrandingUpdates.update(known, placement, context.now());
        store(recount(job, nodes, context), context);
        if (known != null
                && !(known.placement().meta().equals(placement.meta())
                        && Objects.equals(known.placement().parent(), placement.parent()))) {
            // Other meta may select another override, and firing episodes must learn of a parent.
            judgeAgain(context);
        }
    }

    private void withdraw(CoveredJob job, Set<String> nodes, RuleContext context) {
        nodes.forEach(node -> removeCell(node, context));
        tables.presences().all().keySet().forEach(node -> dirtyRows.put(node, null));
        ViolationLifecycle.end(job.rollout(), context);
        ViolationLifecycle.end(job.outage(), context);
        tables.job().set(null);
        tables.sites().clear();
        JobId ended = job.placement().id();
        context.remove(StreamName.JOB_COVERAGE, List.of(ended.namespace(), ended.job()));
    }

    /** Brings the job's cells on these nodes up to date. */
    private CoveredJob recount(CoveredJob job, Collection<String> nodes, RuleContext context) {
        CellSums sums = new CellSums(job);
        for (String node : nodes) {
            CoverageCell before = tables.cells().get(node);
            if (before != null) {
                sums.add(before, -1);
            }
            Site site = tables.sites().get(node);
            if (site == null) {
                removeCell(node, context);
            } else {
                sums.add(updateCell(job.placement(), site, before, context), 1);
            }
        }
        return sums.result(context.now());
    }

    private void storeIfChanged(CoveredJob before, CoveredJob after, RuleContext context) {
        if (!after.equals(before)) {
            store(after, context);
        }
    }

    private void store(CoveredJob job, RuleContext context) {
        tables.job().set(job);
        if (job.rollout() != null || StrandingUpdates.stranded(job)) {
            tables.deadlines().add(context.now(), Due.Kind.ROLLOUT, "");
        }
        dirtyJobRow = true;
    }

    private CoverageCell updateCell(Placement job, Site site, @Nullable CoverageCell before, RuleContext context) {
        String node = site.node();
        NodeCoverage here = new NodeCoverage(
                job, site, requireNonNullElseGet(tables.presences().get(node), Presence::new), before);
        dirtyRows.put(node, here);
        Episode episode = before == null ? null : before.episode();
        CoverageCell cell = here.cell(before, policy, context.now())
                .episode(job.stopped() ? ViolationLifecycle.end(episode, context) : episode)
                .build();
        tables.cells().set(node, cell);
        if (CoverageRule.affects(before, cell)) {
            tables.deadlines().add(context.now(), Due.Kind.COVERAGE, node);
        }
        if (cell.excusedUntil() > context.now() && (before == null || before.excusedUntil() != cell.excusedUntil())) {
            tables.deadlines().add(cell.excusedUntil(), Due.Kind.COVERAGE, node);
        }
        cell.replicas().forEach((group, replica) -> {
            Replica known = before == null ? null : before.replicas().get(group);
            if (replica.until() != (known == null ? RuleContext.NEVER : known.until())
                    && replica.until() != RuleContext.NEVER) {
                tables.deadlines().add(replica.until(), Due.Kind.INSTANCE, node);
            }
        });
        return cell;
    }

    private void removeCell(String node, RuleContext context) {
        CoverageCell cell = tables.cells().get(node);
        if (cell != null) {
            ViolationLifecycle.end(cell.episode(), context);
            tables.cells().set(node, null);
            tables.outdated().set(node, null);
            dirtyRows.put(node, null);
        }
    }

    @Override
    public void writeRows(RuleContext context) {
        dirtyRows.forEach((node, coverage) -> {
            if (coverage == null) {
                Presence ofOtherType =
                        tables.job().get() == null ? tables.presences().get(node) : null;
                ServiceStatus.write(requireNonNull(id), node, ofOtherType, policy, context);
            } else if (policy.writes(StreamName.CLIENT_STATUS)) {
                context.put(coverage.row());
            }
        });
        dirtyRows.clear();
        CoveredJob job = tables.job().get();
        if (dirtyJobRow && job != null && policy.writes(StreamName.JOB_COVERAGE)) {
            context.put(CellSums.row(job, policy, context.now()));
        }
        dirtyJobRow = false;
    }

    @Override
    public void settle(RuleContext context) {
        CoveredJob job = tables.job().get();
        for (Due due = tables.deadlines().poll(context.now());
                due != null;
                due = tables.deadlines().poll(context.now())) {
            if (job != null && due.kind() == Due.Kind.ROLLOUT) {
                judgeJob(due, context);
            } else if (job != null && due.kind() == Due.Kind.INSTANCE) {
                recountNode(requireNonNull(tables.job().get()), due.id(), context);
            } else if (job != null) {
                judgeCell(due, job.placement(), context);
            }
        }
        if (job != null) {
            if (context.rendersFinding(true)) {
                renderFindings(job, context);
            }
            CoveredJob before = requireNonNull(tables.job().get());
            CoveredJob after = SystemOutageRule.judge(before, tables.cells(), policy, context);
            if (!after.equals(before)) {
                tables.job().set(after);
                dirtyJobRow = true;
            }
        }
        writeRows(context);
    }

    /** Judges those again that are otherwise judged only when they change. */
    private void renderFindings(CoveredJob job, RuleContext context) {
        for (String node : new TreeSet<>(tables.outdated().all().keySet())) {
            judgeCell(new Due(context.now(), Due.Kind.COVERAGE, node), job.placement(), context);
        }
        if (job.rollout() != null) {
            judgeJob(new Due(context.now(), Due.Kind.ROLLOUT, ""), context);
        }
    }

    private void judgeCell(Due due, Placement job, RuleContext context) {
        CoverageCell cell = tables.cells().get(due.id());
        if (cell != null) {
            Episode episode = CoverageRule.judge(cell, job, policy, context);
            tables.cells()
                    .set(
                            due.id(),
                            CoverageCellBuilder.builder(cell).episode(episode).build());
            renew(due, cell.episode(), episode);
            boolean outdated = episode != null && !context.rendersFinding(false);
            tables.outdated().set(due.id(), outdated ? true : null);
        }
    }

    private void judgeJob(Due due, RuleContext context) {
        CoveredJob job = requireNonNull(tables.job().get());
        Episode episode = StrandingUpdates.judge(job, policy, context);
        tables.job().set(job.edit().rollout(episode).build());
        renew(due, job.rollout(), episode);
    }

    private void renew(Due due, @Nullable Episode before, @Nullable Episode after) {
        long next = ViolationLifecycle.due(after);
        if (next != RuleContext.NEVER && next != ViolationLifecycle.due(before)) {
            tables.deadlines().add(next, due.kind(), due.id());
        }
    }

    private void judgeAgain(RuleContext context) {
        tables.cells().all().forEach((node, cell) -> {
            if (cell.problem() != null || cell.episode() != null) {
                tables.deadlines().add(context.now(), Due.Kind.COVERAGE, node);
            }
        });
    }

    /**
     * Skips a job that is no longer a system job: {@code by-job} resends all its presences, which rewrites its rows.
     */
    @Override
    public void refresh(RuleContext context) {
        CoveredJob job = tables.job().get();
        if (job != null) {
            store(recount(job, tables.sites().all().keySet(), context), context);
            ViolationLifecycle.restate(job.rollout(), context);
            ViolationLifecycle.restate(job.outage(), context);
            tables.cells().all().values().forEach(cell -> ViolationLifecycle.restate(cell.episode(), context));
            judgeAgain(context);
        }
    }

    @Override
    public long due() {
        CoveredJob job = tables.job().get();
        return Math.min(
                tables.deadlines().next(),
                job == null || job.outageDue() == null ? RuleContext.NEVER : job.outageDue());
    }

    @Override
    public boolean isEmpty() {
        return tables.job().get() == null
                && tables.presences().isEmpty()
                && tables.deadlines().next() == RuleContext.NEVER;
    }
}
