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
}
