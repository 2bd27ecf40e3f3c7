package dev.muster.rules.coverage;

import static java.util.Objects.requireNonNull;

import dev.muster.log.row.SystemGroupStats;
import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.Store;
import dev.muster.rules.SummaryText;
import dev.muster.rules.TextOrder;
import dev.muster.rules.Verdict;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.rules.ViolationRule;
import dev.muster.state.cluster.JobType;
import dev.muster.state.coverage.CoverageCell;
import dev.muster.state.coverage.CoveredJob;
import dev.muster.state.coverage.Placement;
import dev.muster.state.coverage.Replica;
import dev.muster.state.coverage.ReplicaSums;
import dev.muster.state.coverage.ReplicaSumsBuilder;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Excuse;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The {@code system-outage} rule: a group of a system job serves nowhere, or more nodes lack it than its budget allows.
 * {@code coverage} judges each node by itself and expects nothing of a drained one, so it is silent when all are.
 */
public final class SystemOutageRule extends ViolationRule {
    public SystemOutageRule() {
        super(Rule.SYSTEM_OUTAGE, RuleSettings.paging(Duration.ofMinutes(1)), "maxUnavailable");
    }

    /** The job after this instant. */
    static CoveredJob judge(
            CoveredJob job, Store.Table<String, CoverageCell> cells, Policy policy, RuleContext context) {
        Placement placement = job.placement();
        Map<String, ReplicaSums> sums = new HashMap<>(job.groups());
        // A group that no node fits keeps only whether it has served, for when one joins.
        sums.replaceAll((name, group) -> ReplicaSumsBuilder.builder(group)
                .outageSince(0)
                .overBudgetSince(0)
                .build());
        sums.keySet().removeIf(name -> !name.equals(SystemGroupStats.WHOLE_JOB) && placement.group(name) == null);
        SystemGroup out = null;
        NavigableMap<Excuse, SystemGroup> excused = new TreeMap<>(Excuse.FIRST_TO_END);
        long due = RuleContext.NEVER;
        for (SystemGroup group : SystemGroup.of(job, policy, context.now())) {
            sums.put(group.name(), group.timed());
            due = Math.min(due, group.nextChange());
            if (out == null && (group.overBudget() || (ViolationLifecycle.firing(job.outage()) && group.stillOut()))) {
                out = group;
            }
            Excuse excuse = out == null ? group.excuse() : null;
            if (excuse != null) {
                excused.putIfAbsent(excuse, group);
            }
        }

        Episode episode = job.outage();
        if (placement.stopped() || placement.type() != JobType.SYSTEM) {
            episode = ViolationLifecycle.end(episode, context);
        } else if (out != null || episode != null || !excused.isEmpty()) {
            Excuse excuse = excused.isEmpty() ? null : excused.firstKey();
            SystemGroup culprit = out != null || excuse == null ? out : excused.get(excuse);
            episode = ViolationLifecycle.ofJob(
                            policy,
                            Rule.SYSTEM_OUTAGE,
                            Subject.of(placement.id()).build(),
                            placement.meta())
                    .childOf(placement.parent())
                    .judge(
                            episode,
                            Verdict.of(out != null, () -> finding(requireNonNull(culprit), job.outage(), cells))
                                    .excusedBy(excuse),
                            context);
        }
        due = Math.min(due, ViolationLifecycle.due(episode));
        return job.edit()
                .groups(sums)
                .outage(episode)
                .outageDue(due == RuleContext.NEVER ? null : due)
                .build();
    }

    private static Finding finding(
            SystemGroup group, @Nullable Episode episode, Store.Table<String, CoverageCell> cells) {
        Set<Replica.State> notMissed = EnumSet.of(Replica.State.SERVING, Replica.State.SURPLUS, Replica.State.RETIRING);
        List<CoverageCell> lacking = cells.all().values().stream()
                .filter(cell -> {
                    Replica replica = cell.replicas().get(group.name());
                    return replica != null && !notMissed.contains(replica.state());
                })
                .sorted(Comparator.comparing(cell -> SummaryText.node(cell.subject()), TextOrder.CODE_POINTS))
                .toList();
        return group.finding(
                episode,
                lacking.stream().map(cell -> SummaryText.node(cell.subject())).toList(),
                lacking.stream()
                        .map(CoverageCell::task)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null));
    }
}
