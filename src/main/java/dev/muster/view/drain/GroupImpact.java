package dev.muster.view.drain;

import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * What a drain does to one group of a service or system job. Its serving instances that leave are in exactly one of
 * {@code onNodes}, {@code onDraining} and {@code reserved}.
 *
 * @param onNodes those on the nodes that were asked about
 * @param onDraining those on other nodes that are already draining
 * @param reserved those, anywhere, that already spend budget
 * @param warmingUp the instances that stay, but do not count because they have not yet served for {@code minUptime}
 * @param atOnce how many of {@code onNodes} are down at a time
 * @param stranded whether the replacements provably fit nowhere else; null if the rows cannot show that
 */
@RecordBuilder
public record GroupImpact(
        String cluster,
        String namespace,
        String job,
        String title,
        String group,
        int desired,
        int available,
        int unavailable,
        @Nullable Integer maxUnavailable,
        int onNodes,
        int onDraining,
        int reserved,
        int warmingUp,
        int atOnce,
        int availableAfter,
        int unavailableAfter,
        boolean overBudget,
        @Nullable Boolean stranded,
        boolean blocks) {

    /** Why it {@link #blocks}, for people. */
    String whyBlocking() {
        String name = title + " (" + group + ")";
        if (!overBudget) {
            return "no other node has room for " + name;
        }
        return availableAfter == 0
                ? "nothing of " + name + " would serve"
                : "%s would have %d of %d unavailable, over its budget of %d"
                        .formatted(name, unavailableAfter, desired, maxUnavailable);
    }
}
