package dev.muster.view.drain;

import dev.muster.log.read.Freshness;
import dev.muster.rules.TextOrder;
import dev.muster.state.Labels;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The answer of a drain check, as {@code --json} prints it.
 *
 * @param reasons why the verdict is unknown
 * @param freshness of each cluster that holds one of the nodes
 * @param stranded those of the groups whose replacements provably fit nowhere else
 * @param draining the other nodes whose drains were counted
 * @param batch the batch jobs that run on the nodes; they have no budget, and never block
 * @param agents the system jobs that only one of the nodes fits and that set no budget; they never block
 * @param unseenChecks the services on the nodes whose checks nobody polls
 * @param claimed those of {@code draining} that have a claim
 * @param claimedUntil when the claim that this check has made expires
 */
@RecordBuilder
public record DrainAnswer(
        Verdict verdict,
        List<String> nodes,
        List<String> reasons,
        Map<String, Freshness> freshness,
        List<GroupImpact> blocking,
        List<GroupImpact> passing,
        List<GroupImpact> stranded,
        List<String> draining,
        List<String> batch,
        List<String> agents,
        List<String> unseenChecks,
        List<String> claimed,
        @Nullable Instant claimedUntil)
        implements DrainResult {
    private static final Comparator<ServiceGroup> BY_NAME = Comparator.comparing(
                    (ServiceGroup group) -> group.id.toString(), TextOrder.CODE_POINTS)
            .thenComparing(group -> group.name);

    /** Whether the nodes can be drained together. */
    public enum Verdict {
        SAFE,
        UNSAFE,
        UNKNOWN;

        @Override
        public String toString() {
            return Labels.kebab(this);
        }
    }

    static DrainAnswer of(List<String> nodes, Evidence evidence) {
        List<String> reasons = new ArrayList<>(evidence.reasons());
        List<String> mayBlock = new ArrayList<>();
        List<GroupImpact> groups = new ArrayList<>();
        Set<String> agents = new TreeSet<>(TextOrder.CODE_POINTS);
        for (DrainRule rule : evidence.rules()) {
            Set<String> leaving = rule.drain().nodes();
            Map<ServiceGroup, ServingCounts> counts = new TreeMap<>(BY_NAME);
            leaving.forEach(node ->
                    rule.groupsOn(node).forEach(group -> counts.merge(group, group.on(node), ServingCounts::plus)));
            counts.forEach((group, here) -> {
                Room.Finding finding = rule.search(group, here, leaving).finding();
                rule.doubt(group, finding).ifPresent(reasons::add);
                GroupImpact impact = rule.impact(group, here, finding);
                // Most system jobs have no budget and run on every node, so listing them would bury the services.
                if (!group.perNode() || impact.overBudget() || impact.maxUnavailable() != null) {
                    groups.add(impact);
                }
                if (group.nodeAgent) {
                    agents.add(group.title);
                }
                if (rule.mayBlock(group, here, finding)) {
                    mayBlock.add(rule.whyBlocking(group, here, impact, leaving));
                }
            });
        }
        List<GroupImpact> blocking = groups.stream().filter(GroupImpact::blocks).toList();
        if (blocking.isEmpty()) {
            reasons.addAll(mayBlock);
        }
        if (!reasons.isEmpty()) {
            return unknown(nodes, reasons, evidence.freshness());
        }
        List<Drain> drains = evidence.drains();
        return new DrainAnswer(
                blocking.isEmpty() ? Verdict.SAFE : Verdict.UNSAFE,
                nodes,
                List.of(),
                evidence.freshness(),
                blocking,
                groups.stream().filter(group -> !group.blocks()).toList(),
                groups.stream()
                        .filter(group -> Boolean.TRUE.equals(group.stranded()))
                        .toList(),
                drains.stream().flatMap(Drain::otherDraining).sorted().toList(),
                drains.stream().flatMap(Drain::batchWork).sorted().toList(),
                List.copyOf(agents),
                drains.stream().flatMap(Drain::unseenChecks).sorted().toList(),
                drains.stream().flatMap(Drain::otherClaimed).sorted().toList(),
                null);
    }

    public static DrainAnswer unknown(List<String> nodes, List<String> reasons, Map<String, Freshness> freshness) {
        List<GroupImpact> noGroups = List.of();
        List<String> none = List.of();
        return new DrainAnswer(
                Verdict.UNKNOWN,
                nodes,
                reasons,
                freshness,
                noGroups,
                noGroups,
                noGroups,
                none,
                none,
                none,
                none,
                none,
                null);
    }

    @Override
    public boolean permitsDrain() {
        return verdict == Verdict.SAFE;
    }

    @Override
    public List<String> obstacles() {
        return Stream.concat(reasons.stream(), blocking.stream().map(GroupImpact::whyBlocking))
                .toList();
    }
}
