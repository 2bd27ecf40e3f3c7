package dev.muster.rules.coverage;

import static java.util.Objects.requireNonNull;

import dev.muster.rules.KeyedLogic;
import dev.muster.rules.RuleContext;
import dev.muster.rules.Store;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.Node;
import dev.muster.state.coverage.CoverageEvent;
import dev.muster.state.coverage.Placement;
import dev.muster.state.coverage.SystemJobEvent;
import dev.muster.state.coverage.SystemJobEventBuilder;
import java.util.List;

/**
 * The logic of {@code coverage}: joins all nodes with all system and sysbatch jobs under one key, and sends each match
 * result to the job's {@link CoverageLogic}. Task updates bypass this stage, so it is no bottleneck.
 */
public final class SiteLogic implements KeyedLogic<CoverageEvent> {
    private final Store.Table<String, Node> nodes;
    private final Store.Table<String, Placement> placements;

    public SiteLogic(Store store) {
        this.nodes = store.table("nodes", String.class, Node.class);
        this.placements = store.table("placements", String.class, Placement.class);
    }

    @Override
    public void apply(CoverageEvent event, RuleContext context) {
        Node node = event.node();
        if (node != null) {
            nodes.set(node.id(), node.deleted() ? null : node);
            for (Placement job : placements.all().values()) {
                context.send(event(job.id(), SystemJobEvent.Kind.NODE, context)
                        .sites(List.of(Sites.of(job, node)))
                        .build());
            }
        } else {
            register(requireNonNull(event.job()), event, context);
        }
    }

    /** Forwards the placement and its sites in one event, so that the job never sees one without the other. */
    private void register(JobId id, CoverageEvent event, RuleContext context) {
        Placement before = placements.get(id.key());
        Placement after = event.placement();
        placements.set(id.key(), after);
        context.send(event(id, SystemJobEvent.Kind.PLACEMENT, context)
                .placement(after)
                .sites(
                        after != null && (before == null || Sites.needsDiffer(before, after))
                                ? Sites.of(after, nodes.all().values())
                                : null)
                .lastRemoval(event.lastRemoval())
                .build());
    }

    private static SystemJobEventBuilder event(JobId job, SystemJobEvent.Kind kind, RuleContext context) {
        return SystemJobEventBuilder.builder().clock(context.now()).job(job).kind(kind);
    }

    @Override
    public void refresh(RuleContext context) {}

    @Override
    public boolean isEmpty() {
        return nodes.isEmpty() && placements.isEmpty();
    }
}
