package dev.muster.view.drain;

import dev.muster.state.Labels;
import dev.muster.view.read.Freshness;
import dev.muster.view.read.KnownNode;
import java.util.List;
import java.util.Map;

/**
 * The answer of a drain check, as {@code --json} prints it.
 *
 * @param reasons why the verdict is unknown
 * @param freshness of each cluster that holds one of the nodes
 * @param draining the other nodes whose drains were counted
 * @param batch the batch jobs that run on the nodes; they have no budget, and never block
 */
public record DrainAnswer(
        Verdict verdict,
        List<String> nodes,
        List<String> reasons,
        Map<String, Freshness> freshness,
        List<GroupImpact> blocking,
        List<GroupImpact> passing,
        List<String> draining,
        List<String> batch) {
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

    static DrainAnswer unknown(List<String> nodes, List<String> reasons, Map<String, Freshness> freshness) {
        return new DrainAnswer(Verdict.UNKNOWN, nodes, reasons, freshness, List.of(), List.of(), List.of(), List.of());
    }

    static DrainAnswer of(List<String> nodes, List<Drain> drains, Map<String, Freshness> freshness) {
        List<GroupImpact> groups =
                drains.stream().flatMap(drain -> drain.impacts().stream()).toList();
        List<GroupImpact> blocking = groups.stream().filter(GroupImpact::blocks).toList();
        return new DrainAnswer(
                blocking.isEmpty() ? Verdict.SAFE : Verdict.UNSAFE,
                nodes,
                List.of(),
                freshness,
                blocking,
                groups.stream().filter(group -> !group.blocks()).toList(),
                drains.stream()
                        .flatMap(Drain::otherDraining)
                        .map(KnownNode::name)
                        .sorted()
                        .toList(),
                drains.stream().flatMap(Drain::batchWork).sorted().toList());
    }
}
