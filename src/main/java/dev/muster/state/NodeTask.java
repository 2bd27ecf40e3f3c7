package dev.muster.state;

import java.util.List;

/**
 * An active task, as its node knows it.
 *
 * @param expendable whether a planned shutdown may end it: it is a system job's, or has been told to stop
 */
public record NodeTask(JobId job, String task, List<String> devices, boolean expendable) {
    /** Tells it from the node's other tasks. */
    public String key() {
        return task.length() + "#" + task + job.key();
    }
}
