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
 */
public record DrainPlan(
        DrainAnswer.Verdict verdict,
        List<String> reasons,
        Map<String, Freshness> freshness,
        List<List<String>> waves,
        List<Blocked> blocked,
        Map<String, String> names) {
    /** A node that is not safe even alone, the {@code namespace/job} names of what blocks it, and why each does. */
    public record Blocked(String node, List<String> jobs, List<String> reasons) {}

    /** Why nodes are in no wave, for people. */
    List<String> obstacles() {
        return Stream.concat(reasons.stream(), blocked.stream().flatMap(node -> node.reasons().stream()))
                .distinct()
                .toList();
    }
}
