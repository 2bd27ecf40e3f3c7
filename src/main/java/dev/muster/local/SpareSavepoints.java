package dev.muster.local;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Takes a savepoint every few minutes and fsyncs it, as a fallback after a power cut.
 *
 * <p>Flink does not fsync a checkpoint's files, and replaces them before the OS flushes its page cache, so a power cut
 * can damage all the retained ones. Syncing each would write the whole state to disk every few seconds.
 */
final class SpareSavepoints {
    private static final Duration INTERVAL = Duration.ofMinutes(10);
    private static final Duration RETRY = Duration.ofMinutes(1);

    private final LocalJob job;
    private final StateFolder state;
    private long dueNanos = System.nanoTime();

    SpareSavepoints(LocalJob job, StateFolder state) {
        this.job = job;
        this.state = state;
    }

    /** Also deletes what earlier jobs have left, so the job must have a checkpoint of its own to restart from. */
    void takeIfDue() throws InterruptedException, IOException {
        if (System.nanoTime() - dueNanos < 0) {
            return;
        }
        Optional<Path> spare = job.savepoint(state.spares());
        dueNanos = System.nanoTime() + (spare.isPresent() ? INTERVAL : RETRY).toNanos();
        if (spare.isPresent()) {
            state.keepOnly(List.of(spare.get(), state.checkpointsOf(job.id())));
        }
    }
}
