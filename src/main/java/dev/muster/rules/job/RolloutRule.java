package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.SummaryText;
import dev.muster.rules.TaskCounts;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.Rollout;
import dev.muster.state.cluster.UpdatePhase;
import dev.muster.state.cluster.UpdateStatus;
import dev.muster.state.job.UpdateWatch;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The {@code rollout} rule: an update has failed and none has made up for it, or one has been under way for too long.
 * The coverage stage adds a third case, an update that leaves a system job with no node.
 */
public final class RolloutRule implements JobRule {
    @Override
    public Rule name() {
        return Rule.ROLLOUT;
    }

    @Override
    public RuleSettings defaults() {
        return RuleSettings.waiting(Duration.ZERO).within(Duration.ofHours(1)).build();
    }

    @Override
    public List<String> ownSettings() {
        return List.of("within");
    }

    @Override
    public boolean watches(JobState jobState) {
        return true;
    }

    @Override
    public long judge(JobState jobState) {
        Job job = jobState.job();
        UpdateWatch before = jobState.tally.updates;
        if (before == null && job.rollout() == null && job.updateStatus() == null && !underWay(job)) {
            return RuleContext.NEVER;
        }
        boolean watched = jobState.wantsTasks() && job.status() != null;
        // To stop a job is to give up its update, and a failure does not come back when it is started again.
        int count = job.groups().stream().mapToInt(Group::count).sum();
        boolean scaled = before != null
                && before.specVersion() == job.specVersion()
                && (before.scaled() || before.count() != count);
        Rollout rollout =
                watched ? requireNonNullElse(job.rollout(), infer(before, job, scaled, jobState.now())) : Rollout.NONE;
        jobState.tally.updates = new UpdateWatch(rollout, job.updateStatus(), job.specVersion(), count, scaled);
        jobState.dirtyRows.stats |=
                rollout.failed() != null || (before != null && before.rollout().failed() != null);
        if (!watched) {
            ViolationLifecycle.end(jobState.tally.episodes.remove(name()), jobState.context);
            return RuleContext.NEVER;
        }

        long forgotten = rollout.failed() == null ? Long.MIN_VALUE : forgotten(rollout.failed(), jobState.policy);
        long late = rollout.started() == null
                ? RuleContext.NEVER
                : rollout.started()
                        .plus(jobState.lifecycle(name(), null).settings().within())
                        .toEpochMilli();
        boolean failed = jobState.now() < forgotten;
        long due = jobState.judge(name(), failed || jobState.now() >= late, () -> finding(job, rollout, failed));
        return ViolationLifecycle.sooner(
                ViolationLifecycle.sooner(due, late, jobState.context), forgotten, jobState.context);
    }

    /** When an update failed that no later one has made up for, until it is forgotten. */
    static @Nullable Instant failed(JobState jobState) {
        UpdateWatch updates = jobState.tally.updates;
        Instant failed = updates == null ? null : updates.rollout().failed();
        return failed == null || jobState.now() >= forgotten(failed, jobState.policy) ? null : failed;
    }

    private static long forgotten(Instant failed, Policy policy) {
        return failed.plus(policy.retention()).toEpochMilli();
    }

    private static boolean underWay(Job job) {
        return job.updateStatus() != null
                ? job.updateStatus().underWay()
                : job.phase() == UpdatePhase.ROLLING || job.phase() == UpdatePhase.WAITING;
    }

    /** For a scheduler that reports only the status of the newest update. */
    private static Rollout infer(@Nullable UpdateWatch before, Job job, boolean scaled, long now) {
        Rollout known = before == null ? Rollout.NONE : before.rollout();
        Instant time = Instant.ofEpochMilli(Math.min(now, job.stamp().time().toEpochMilli()));
        boolean sameUpdate = before != null && before.specVersion() == job.specVersion();
        Instant started = underWay(job) ? requireNonNullElse(sameUpdate ? known.started() : null, time) : null;

        UpdateStatus status = job.updateStatus();
        if (status == UpdateStatus.ROLLED_FORWARD && !scaled) {
            return Rollout.NONE;
        }
        if (status == null || !status.failure()) {
            return new Rollout(started, false, known.failed(), known.rolledBack(), null);
        }
        // A rollback can have a version of its own.
        boolean repeated = before != null
                && before.status() != null
                && before.status().failure()
                && (sameUpdate || (status.backward() && before.status() != UpdateStatus.ROLLED_BACK));
        return new Rollout(started, false, repeated ? known.failed() : time, status.backward(), null);
    }

    private static Finding finding(Job job, Rollout rollout, boolean failed) {
        String what;
        if (failed) {
            what = "failed at %s%s%s"
                    .formatted(
                            SummaryText.time(requireNonNull(rollout.failed())),
                            rollout.rolledBack() ? " and was rolled back" : "",
                            rollout.message() == null ? "" : ": " + SummaryText.cut(rollout.message()));
        } else {
            what = "began at %s and %s"
                    .formatted(SummaryText.time(requireNonNull(rollout.started())), holdUp(job, rollout));
        }
        return Finding.of("An update of %s %s.".formatted(SummaryText.job(job), what))
                .build();
    }

    private static String holdUp(Job job, Rollout rollout) {
        if (rollout.awaitsPromotion()) {
            return "awaits the promotion of its canaries";
        }
        if (job.phase() == UpdatePhase.WAITING) {
            return "waits for its turn";
        }
        if (TaskCounts.awaitingPulse(job.updateStatus())) {
            return "awaits a pulse";
        }
        return job.updateStatus() == null || job.updateStatus().rolling() ? "is still rolling" : "is paused";
    }
}
