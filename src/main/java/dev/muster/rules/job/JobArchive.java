package dev.muster.rules.job;

import dev.muster.rules.Store;
import dev.muster.state.job.FinishedJob;
import dev.muster.state.job.JobTally;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a small job that has ended as one packed value in place of its tables. Most of a cluster's state is batch work
 * that waits for its retention to pass. In the tables, each such job is seven states and a hundred objects for every
 * checkpoint and garbage collection to visit.
 */
final class JobArchive {
    /** Every later update reads and writes the whole value, so that must stay small. */
    private static final int MAX_TASKS = 32;

    private final JobTables tables;
    private final Store.Cell<FinishedJob> finished;

    JobArchive(Store store, JobTables tables) {
        this.tables = tables;
        this.finished = store.packedCell("finished-job", FinishedJob.class);
    }

    /** Moves the job out of its tables if it is small and has ended, and returns whether it did. */
    boolean put(JobState jobState) {
        boolean ended = !jobState.wantsTasks() || jobState.dead();
        if (!ended || jobState.tally.records > MAX_TASKS || !tables.requests().isEmpty()) {
            return false;
        }
        finished.set(new FinishedJob(
                jobState.record(),
                jobState.tally,
                tables.tasks().all(),
                tables.instances().all(),
                tables.presences().all(),
                tables.deadlines().all()));
        tables.clear();
        return true;
    }

    /** Moves the job back into its tables, and gives its tally; null if it is not here. */
    @Nullable
    JobTally take() {
        FinishedJob job = finished.get();
        if (job == null) {
            return null;
        }
        finished.set(null);
        tables.job().set(job.job());
        tables.tally().set(job.tally());
        job.tasks().forEach(tables.tasks()::set);
        job.instances().forEach(tables.instances()::set);
        job.presences().forEach(tables.presences()::set);
        job.deadlines().forEach(due -> tables.deadlines().add(due.time(), due.kind(), due.id()));
        return job.tally();
    }
}
