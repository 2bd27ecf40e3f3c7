package dev.muster.state;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Instances of a job that are alike.
 *
 * @param constraints the group's own and those of its tasks
 */
public record Group(String name, int count, @Nullable Budget budget, List<Constraint> constraints) {
    public static final String DEFAULT = "default";

    /** A disruption decision lists a group's instances, so their number has to be bounded. */
    public static final int MAX_COUNT = 1_000_000;
}
