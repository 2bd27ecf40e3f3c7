package dev.muster.input.update;

import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.Task;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One job's state, as a scheduler reads and changes it for a {@link NativeUpdate}. Reads see earlier writes. */
public interface JobHistory {
    /** The clock time of the update. */
    Instant now();

    /** The retention cutoff: the state of what ended at or before this time has been deleted. */
    Instant horizon();

    /** The job's newest record, which may be a deletion. */
    @Nullable
    Job job();

    /** A task's newest record, which may be a deletion. */
    @Nullable
    Task task(String id);

    /** The ids of all tasks that are not deleted. It costs in proportion to their number. */
    List<String> taskIds();

    /** The tasks of a numbered instance that have not ended. */
    List<Task> openTasks(String group, int instance);

    /** Applies the record, unless the known one has a newer stamp. A deletion removes the job's tasks too. */
    void put(Job job);

    /** Applies the record, unless the known one has a newer stamp. */
    void put(Task task);
}
