package dev.muster.state.node;

import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Resources;
import dev.muster.state.cluster.Task;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An active task, as its node knows it.
 *
 * @param expendable whether a planned shutdown may end it: it is a system job's, or has been told to stop
 * @param killTimeoutMillis how long it may take to end, if it has been told to stop; 0 if not, or if that is unknown
 * @param resources what it holds; null if that is not reported, or if it has been told to stop
 */
public record NodeTask(
        JobId job,
        String task,
        List<String> devices,
        boolean expendable,
        long killTimeoutMillis,
        @Nullable Resources resources) {
    /** Of a task that is active on a node. */
    public static NodeTask of(Task task, JobType type) {
        boolean stopping = task.stoppedOnPurpose();
        return new NodeTask(
                task.job(),
                task.id(),
                task.devices(),
                type == JobType.SYSTEM || stopping,
                stopping ? task.killTimeoutMillis() : 0,
                stopping ? null : task.resources());
    }

    /** Tells it from the node's other tasks. */
    public String key() {
        return task.length() + "#" + task + job.key();
    }
}
