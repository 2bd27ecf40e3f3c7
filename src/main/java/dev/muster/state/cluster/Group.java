package dev.muster.state.cluster;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A task group: the instances of a job that share one specification.
 *
 * @param constraints the group's own and those of its tasks
 * @param healthyDeadlineMillis how long its scheduler lets a new task take to become healthy; 0 if unknown
 * @param migrateMaxParallel how many instances a drain without a deadline moves at a time; 0 if unknown
 * @param resources what each instance asks for; null if the format, or the release that stored the group, does not read
 *     what it needs of a node
 */
public record Group(
        String name,
        int count,
        @Nullable Budget budget,
        List<Constraint> constraints,
        List<Requirement> requirements,
        long healthyDeadlineMillis,
        int migrateMaxParallel,
        @Nullable Resources resources) {
    public static final String DEFAULT = "default";

    public Group(String name, int count, @Nullable Budget budget, List<Constraint> constraints) {
        this(name, count, budget, constraints, List.of(), 0, 0, null);
    }
}
