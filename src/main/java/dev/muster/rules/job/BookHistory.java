package dev.muster.rules.job;

import dev.muster.model.JobHistory;
import dev.muster.state.Instance;
import dev.muster.state.Job;
import dev.muster.state.Task;
import dev.muster.state.TaskRecord;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows a job's book to its format. */
record BookHistory(JobBook book) implements JobHistory {
    @Override
    public Instant now() {
        return Instant.ofEpochMilli(book.now());
    }

    @Override
    public Instant horizon() {
        return now().minus(book.policy.retention());
    }

    @Override
    public @Nullable Job job() {
        return book.record();
    }

    @Override
    public @Nullable Task task(String id) {
        TaskRecord record = book.tables.tasks().get(id);
        if (record == null) {
            return null;
        }
        return record.gone() ? record.task().edit().deleted(true).build() : record.task();
    }

    @Override
    public List<String> taskIds() {
        return book.tasks().stream().map(record -> record.task().id()).toList();
    }

    @Override
    public List<Task> openTasks(String group, int instance) {
        Instance known = book.tables.instances().get(Instances.key(group, instance));
        return known == null ? List.of() : book.open(known);
    }

    @Override
    public void put(Job job) {
        new JobRecords(book).put(job);
    }

    @Override
    public void put(Task task) {
        new TaskRecords(book).put(task);
    }
}
