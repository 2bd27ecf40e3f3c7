package dev.muster.rules.job;

import static java.util.Objects.requireNonNullElse;

import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.Rollout;
import dev.muster.state.cluster.UpdateStatus;
import dev.muster.state.job.UpdateWatch;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Tracks when a job's current update began, and the last failed update that no successful one has followed. */
final class Rollouts {
    private Rollouts() {}

    static void follow(JobState jobState) {
        Job job = jobState.job();
        UpdateWatch before = jobState.tally.updates;
        if (before == null && job.rollout() == null && job.updateStatus() == null && !job.updateUnderWay()) {
            return;
        }
        int count = job.groups().stream().mapToInt(Group::count).sum();
        boolean scaled = before != null
                && before.specVersion() == job.specVersion()
                && (before.scaled() || before.count() != count);
        // Stopping a job clears its rollout, so that an old failure does not fire again when it is started.
        Rollout rollout = jobState.wantsTasks() && job.status() != null
                ? requireNonNullElse(job.rollout(), infer(before, job, scaled, jobState.now()))
                : Rollout.NONE;
        jobState.tally.updates = new UpdateWatch(rollout, job.updateStatus(), job.specVersion(), count, scaled);
        if (rollout.failed() != null || (before != null && before.rollout().failed() != null)) {
            jobState.dirtyRows.markStats();
        }
    }

    /** For a scheduler that reports only the status of the newest update. */
    private static Rollout infer(@Nullable UpdateWatch before, Job job, boolean scaled, long now) {
        Rollout known = before == null ? Rollout.NONE : before.rollout();
        Instant time = Instant.ofEpochMilli(Math.min(now, job.stamp().time().toEpochMilli()));
        boolean sameUpdate = before != null && before.specVersion() == job.specVersion();
        Instant started = job.updateUnderWay() ? requireNonNullElse(sameUpdate ? known.started() : null, time) : null;

        UpdateStatus status = job.updateStatus();
        if (status == UpdateStatus.ROLLED_FORWARD && !scaled) {
            return Rollout.NONE;
        }
        if (status == null || !status.failure()) {
            return new Rollout(started, false, known.failed(), known.rolledBack(), null);
        }
        // A rollback may bump the job's version, but is the same failure and keeps its time.
        boolean repeated = before != null
                && before.status() != null
                && before.status().failure()
                && (sameUpdate || (status.backward() && before.status() != UpdateStatus.ROLLED_BACK));
        return new Rollout(started, false, repeated ? known.failed() : time, status.backward(), null);
    }
}
