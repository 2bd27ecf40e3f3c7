package dev.muster.rules.job;

import dev.muster.rules.DeadlineQueue;
import dev.muster.rules.Store;
import dev.muster.state.Stamp;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobId;
import dev.muster.state.job.Instance;
import dev.muster.state.job.JobTally;
import dev.muster.state.job.Presence;
import dev.muster.state.job.TaskRecord;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The stored state of a job. All of it is cleared once the job, its tasks and its requests have expired. */
public record JobTables(
        Store.Cell<Job> job,
        Store.Cell<JobTally> tally,
        Store.Table<String, TaskRecord> tasks,
        Store.Table<String, Instance> instances,
        Store.Table<String, Presence> presences,
        Store.Table<String, Long> requests,
        DeadlineQueue deadlines) {

    private static final Stamp UNREPORTED = new Stamp(Long.MIN_VALUE, Instant.EPOCH);

    /** Without a record, or after a deletion, the tasks that remain are taken to be a service's. */
    public static Job effective(JobId id, @Nullable Job record) {
        return record == null || record.deleted() ? Job.of(id, UNREPORTED).build() : record;
    }

    /** Whether this is such a stand-in. */
    static boolean unreported(Job job) {
        return job.stamp().equals(UNREPORTED);
    }

    public static JobTables in(Store store) {
        return new JobTables(
                store.cell("job", Job.class),
                store.cell("job-tally", JobTally.class),
                store.table("tasks", String.class, TaskRecord.class),
                store.table("job-instances", String.class, Instance.class),
                store.table("presences", String.class, Presence.class),
                store.table("requests", String.class, Long.class),
                new DeadlineQueue(store));
    }

    void clear() {
        job.set(null);
        tally.set(null);
        tasks.clear();
        instances.clear();
        presences.clear();
        requests.clear();
        deadlines.clear();
    }
}
