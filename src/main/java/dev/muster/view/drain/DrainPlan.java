package dev.muster.view.drain;

import dev.muster.log.read.Freshness;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A plan of drains, as {@code --json} prints it.
 *
 * @param verdict unsafe if a node is blocked; the waves are safe all the same
 * @param reasons why the verdict is unknown
 * @param waves node ids. Each wave is safe as things stand, not after those before it
 * @param names each node's id to what people call it
 * @param claimed the names of the nodes that count as draining because they have a claim
 */
public record DrainPlan(
        DrainAnswer.Verdict verdict,
        List<String> reasons,
        Map<String, Freshness> freshness,
        List<List<String>> waves,
        List<Blocked> blocked,
        Map<String, String> names,
        List<String> claimed)
        implements DrainResult {
    /** A node that is not safe even alone, the {@code namespace/job} names of what blocks it, and why each does. */
    public record Blocked(String node, List<String> jobs, List<String> reasons) {}

    public static DrainPlan unknown(List<String> reasons, Map<String, Freshness> freshness) {
        return new DrainPlan(
                DrainAnswer.Verdict.UNKNOWN, reasons, freshness, List.of(), List.of(), Map.of(), List.of());
    }

    @Override
    public boolean permitsDrain() {
        return !waves.isEmpty();
    }

    @Override
    public List<String> obstacles() {
        return Stream.concat(reasons.stream(), blocked.stream().flatMap(node -> node.reasons().stream()))
                .distinct()
                .toList();
    }
}
