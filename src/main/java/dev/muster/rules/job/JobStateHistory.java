package dev.muster.rules.job;

import dev.muster.input.update.JobHistory;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.Task;
import dev.muster.state.job.Instance;
import dev.muster.state.job.TaskRecord;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lets a scheduler's {@code step} read a job's stored records, and apply new ones. */
record JobStateHistory(JobState jobState) implements JobHistory {
    @Override
    public Instant now() {
        return Instant.ofEpochMilli(jobState.now());
    }

    @Override
    public Instant horizon() {
        return now().minus(jobState.policy.retention());
    }

    @Override
    public @Nullable Job job() {
        return jobState.record();
    }

    @Override
    public @Nullable Task task(String id) {
        TaskRecord record = jobState.tables.tasks().get(id);
        if (record == null) {
            return null;
        }
        return record.gone() ? record.task().edit().deleted(true).build() : record.task();
    }

    @Override
    public List<String> taskIds() {
        return jobState.tasks().stream().map(record -> record.task().id()).toList();
    }

    @Override
    public List<Task> openTasks(String group, int instance) {
        Instance known = jobState.tables.instances().get(Instances.key(group, instance));
        return known == null ? List.of() : jobState.open(known);
    }

    @Override
    public void put(Job job) {
        new JobRecords(jobState).put(job);
    }

    @Override
    public void put(Task task) {
        new TaskRecords(jobState).put(task);
    }
}
