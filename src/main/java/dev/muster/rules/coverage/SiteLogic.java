package dev.muster.rules.coverage;

import dev.muster.log.row.StreamName;
import dev.muster.rules.KeyedLogic;
import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.Store;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.Node;
import dev.muster.state.coverage.CoverageEvent;
import dev.muster.state.coverage.Placement;
import dev.muster.state.coverage.SystemJobEvent;
import dev.muster.state.coverage.SystemJobEventBuilder;
import dev.muster.state.node.NodeStanding;
import java.util.List;
import java.util.Set;

/**
 * The logic of {@code coverage}: joins all nodes with all system and sysbatch jobs under one key, and sends each match
 * result to the job's {@link CoverageLogic}. Task updates bypass this stage, so it is no bottleneck.
 */
public final class SiteLogic implements KeyedLogic<CoverageEvent> {
    private final Store.Table<String, Node> nodes;
    private final Store.Table<String, NodeStanding> standings;
    private final Store.Table<String, Placement> placements;
    private final NodeSpecs specs;
    private final boolean journals;

    public SiteLogic(Store store, Policy policy) {
        this.journals = policy.journal();
        this.nodes = store.table("nodes", String.class, Node.class);
        this.standings = store.table("standings", String.class, NodeStanding.class);
        this.specs = new NodeSpecs(store);
        this.placements = store.table("placements", String.class, Placement.class);
    }

    @Override
    public void apply(CoverageEvent event, RuleContext context) {
        Node node = event.node();
        if (node != null) {
            if (journals) {
                new NodeJournal(specs.named(), context).enter(node, nodes.get(node.id()));
            }
            nodes.set(node.id(), node.deleted() ? null : node);
            if (event.standing() != null) {
                standings.set(node.id(), node.deleted() ? null : event.standing());
                context.takeOver(StreamName.NODE_SPECS, event.lastRemoval());
                specs.markNode(node.id());
            }
            for (Placement job : placements.all().values()) {
                context.send(event(job.id(), SystemJobEvent.Kind.NODE, context)
                        .sites(List.of(Sites.of(job, node, event.standing())))
                        .build());
            }
        } else if (event.job() != null) {
            register(event.job(), event, context);
        } else {
            Set<String> former = specs.named();
            specs.count(event.references());
            if (journals && !former.equals(specs.named())) {
                new NodeJournal(specs.named(), context)
                        .follow(former, nodes.all().values());
            }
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
                                ? Sites.of(after, nodes.all().values(), standings.all())
                                : null)
                .lastRemoval(event.lastRemoval())
                .build());
    }

    private static SystemJobEventBuilder event(JobId job, SystemJobEvent.Kind kind, RuleContext context) {
        return SystemJobEventBuilder.builder().clock(context.now()).job(job).kind(kind);
    }

    @Override
    public void refresh(RuleContext context) {
        specs.markAll();
        if (journals) {
            new NodeJournal(specs.named(), context).carry(nodes.all().values());
        }
    }

    @Override
    public void writeRows(RuleContext context) {
        specs.write(nodes, standings, context);
    }

    @Override
    public boolean isEmpty() {
        return nodes.isEmpty() && placements.isEmpty() && specs.isEmpty();
    }
}
