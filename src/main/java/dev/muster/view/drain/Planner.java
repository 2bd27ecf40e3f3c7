package dev.muster.view.drain;

import dev.muster.log.read.KnownNode;
import dev.muster.rules.TextOrder;
import dev.muster.view.drain.DrainAnswer.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Splits nodes into few waves. Finding the fewest is graph colouring, so it takes the usual shortcut: the busiest node
 * first, each into the first wave that stays safe.
 */
final class Planner {
    private record Candidate(String node, List<ServiceGroup> groups) {}

    private final int most;
    private final List<List<String>> waves = new ArrayList<>();
    private final List<DrainPlan.Blocked> blocked = new ArrayList<>();
    private final Set<String> reasons = new TreeSet<>();
    private final Map<String, String> names = new TreeMap<>();

    private Planner(int most) {
        this.most = most;
    }

    /** Plans waves of at most so many nodes. Each wave is of one cluster. */
    static DrainPlan plan(Evidence evidence, int most) {
        Planner planner = new Planner(most);
        planner.reasons.addAll(evidence.reasons());
        evidence.rules().forEach(planner::add);
        if (!planner.reasons.isEmpty()) {
            return DrainPlan.unknown(List.copyOf(planner.reasons), evidence.freshness());
        }
        return new DrainPlan(
                planner.blocked.isEmpty() ? Verdict.SAFE : Verdict.UNSAFE,
                List.of(),
                evidence.freshness(),
                planner.waves,
                planner.blocked,
                planner.names,
                evidence.drains().stream()
                        .flatMap(Drain::claimedNodes)
                        .map(KnownNode::name)
                        .sorted()
                        .toList());
    }

    private void add(DrainRule rule) {
        List<Candidate> candidates = new ArrayList<>();
        for (String node : rule.drain().nodes()) {
            names.put(node, rule.drain().cluster().rows().nodeName(node));
            List<ServiceGroup> groups = rule.groupsOn(node);
            DrainPlan.Blocked blockers = blockers(rule, node, groups);
            if (blockers.jobs().isEmpty()) {
                candidates.add(new Candidate(node, groups));
            } else {
                blocked.add(blockers);
            }
        }
        candidates.sort(Comparator.comparingInt(candidate -> -candidate.groups().size()));
        List<Wave> own = new ArrayList<>();
        candidates.forEach(candidate -> place(candidate, own, rule));
        own.forEach(wave -> waves.add(wave.nodes().stream().sorted().toList()));
    }

    /** The jobs that block a drain of this node alone. */
    private DrainPlan.Blocked blockers(DrainRule rule, String node, List<ServiceGroup> groups) {
        Set<String> jobs = new TreeSet<>(TextOrder.CODE_POINTS);
        Set<String> why = new TreeSet<>(TextOrder.CODE_POINTS);
        for (ServiceGroup group : groups) {
            Room.Finding finding =
                    rule.searchIfDecisive(group, group.on(node), Set.of(node)).finding();
            rule.doubt(group, finding).ifPresent(reasons::add);
            if (rule.mayBlock(group, group.on(node), finding)) {
                jobs.add(group.id.toString());
                why.add(rule.whyBlocking(
                        group, group.on(node), rule.impact(group, group.on(node), finding), Set.of(node)));
            }
        }
        return new DrainPlan.Blocked(node, List.copyOf(jobs), List.copyOf(why));
    }

    private void place(Candidate candidate, List<Wave> own, DrainRule rule) {
        for (Wave wave : own) {
            if (wave.nodes().size() < most && wave.tryToAdd(candidate.node(), candidate.groups())) {
                return;
            }
        }
        Wave wave = new Wave(rule);
        if (!wave.tryToAdd(candidate.node(), candidate.groups())) {
            throw new IllegalStateException("A node that nothing blocks does not fit an empty wave");
        }
        own.add(wave);
    }
}
