package dev.muster.state.job;

import dev.muster.state.cluster.TaskState;
import org.jspecify.annotations.Nullable;

/**
 * A task that bears on its job's row for a node.
 *
 * @param newest whether it is the newest task of its instance
 * @param warmingUp whether it serves, but has not yet done so for {@code minUptime}
 * @param starting whether it does not serve yet, and has shown no fault
 * @param ailing whether it is a service's that runs, and neither serves nor is starting
 * @param unseenChecks whether it serves, but has checks that nobody polls
 */
public record TaskLocation(
        String node,
        @Nullable String nodeName,
        TaskState state,
        boolean serving,
        boolean newest,
        @Nullable Explanation explanation,
        boolean warmingUp,
        boolean starting,
        boolean ailing,
        boolean unseenChecks) {}
