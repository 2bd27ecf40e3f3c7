package dev.muster.log.row;

import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.TaskState;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One task in the history.
 *
 * @param parent that of its job, which is repeated here because the run outlasts the job's row
 */
@RecordBuilder
public record RunRow(
        String namespace,
        String job,
        @Nullable String parent,
        String task,
        String group,
        @Nullable Integer instance,
        @Nullable String node,
        @Nullable String nodeName,
        long specVersion,
        TaskState state,
        boolean serving,
        @Nullable Reason reason,
        @Nullable String message,
        @Nullable Instant nextTry,
        int restarts,
        @Nullable Integer exitCode,
        boolean oomKilled,
        Instant created,
        @Nullable Instant started,
        @Nullable Instant ended,
        boolean returned,
        boolean attempted)
        implements Row {
    @Override
    public List<?> identity() {
        return List.of(namespace, job, task);
    }
}
