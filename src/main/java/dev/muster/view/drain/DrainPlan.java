package dev.muster.view.drain;

import dev.muster.log.read.Freshness;
import java.util.List;
import java.util.Map;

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
    /** A node that is not safe even alone, and the {@code namespace/job} names of what blocks it. */
    public record Blocked(String node, List<String> jobs) {}
}
