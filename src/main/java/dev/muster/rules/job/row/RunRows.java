package dev.muster.rules.job.row;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.row.RunRow;
import dev.muster.log.row.RunRowBuilder;
import dev.muster.rules.Causes;
import dev.muster.rules.InstanceAvailability;
import dev.muster.rules.SummaryText;
import dev.muster.state.cluster.Check;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.job.TaskRecord;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Renders a job's rows of {@code runs}.
 *
 * @param parent the job's, also after the job's deletion
 */
public record RunRows(Job job, @Nullable String parent) {
    public RunRow of(TaskRecord record) {
        return row(record).build();
    }

    /** The row of a run that was still open when it, or its job, was removed. */
    public RunRow closed(TaskRecord record, Instant ended) {
        return row(record)
                .state(TaskState.KILLED)
                .serving(false)
                .reason(Reason.REQUEST)
                .nextTry(null)
                .ended(ended)
                .build();
    }

    /** The last row of an open run whose changes are no longer written. */
    public RunRow unknown(TaskRecord record) {
        return row(record).state(TaskState.UNKNOWN).serving(false).nextTry(null).build();
    }

    private RunRowBuilder row(TaskRecord record) {
        Task task = record.task();
        Check blocking = task.blockingCheck();
        return RunRowBuilder.builder()
                .namespace(job.id().namespace())
                .job(job.id().job())
                .parent(parent)
                .task(task.id())
                .group(task.group())
                .instance(task.instance())
                .node(task.node())
                .nodeName(task.nodeName())
                .specVersion(requireNonNullElse(task.specVersion(), job.specVersion()))
                .state(task.state())
                .serving(InstanceAvailability.serving(task))
                .reason(Causes.reason(task))
                .message(blocking == null ? task.message() : SummaryText.failing(List.of(blocking.name())))
                .nextTry(task.nextTry())
                .restarts(task.restarts())
                .exitCode(task.exitCode())
                .oomKilled(task.oomKilled())
                .created(record.created())
                .started(record.started())
                .ended(record.ended())
                .returned(task.returned())
                .attempted(task.attempted());
    }
}
