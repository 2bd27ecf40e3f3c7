package dev.muster.state.job;

import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsLast;

import java.time.Instant;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * What a task says about why it is down, for its job's row on its node.
 *
 * @param crashed whether its restart count shows a crash, even one from before its first report
 * @param task its id, only in a system or sysbatch job, whose rules see no tasks
 */
public record Explanation(
        String group,
        @Nullable String message,
        @Nullable Instant nextTry,
        boolean crashed,
        @Nullable String task) {

    /** Picks the one to show, whatever the order in which the tasks were reported. */
    public static final Comparator<Explanation> MOST_TELLING_FIRST = Comparator.comparing(
                    Explanation::message, nullsLast(naturalOrder()))
            .thenComparing(Explanation::nextTry, nullsLast(naturalOrder()))
            .thenComparing(explanation -> !explanation.crashed)
            .thenComparing(Explanation::task, nullsLast(naturalOrder()));
}
