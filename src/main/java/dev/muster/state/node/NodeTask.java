package dev.muster.state.node;

import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.Resources;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An active task, as its node knows it.
 *
 * @param expendable whether a planned shutdown may end it: it is a system job's, or has been told to stop
 * @param resources what it holds; null if that is not reported, or if it has been told to stop
 */
public record NodeTask(
        JobId job,
        String task,
        List<String> devices,
        boolean expendable,
        @Nullable Resources resources) {
    /** Tells it from the node's other tasks. */
    public String key() {
        return task.length() + "#" + task + job.key();
    }
}
