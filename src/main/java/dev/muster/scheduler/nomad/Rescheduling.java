package dev.muster.scheduler.nomad;

import dev.muster.input.Fields;
import dev.muster.input.Projection;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.nomad.Deployment;
import dev.muster.state.nomad.GroupNote.ReschedulePolicy;
import dev.muster.state.nomad.JobNote;
import dev.muster.state.nomad.TaskNote;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether Nomad will replace a failed allocation. It announces a next try only in a later write, and never says
 * that it has given up, so this follows its reconciler's rules.
 *
 * @param halted the failed deployment of the job's present version. Nomad reschedules none of its allocations, even
 *     those that it has given a follow-up
 * @param replacedBelow allocations of older versions than this are about to be replaced, whatever their attempts
 */
record Rescheduling(@Nullable String halted, long replacedBelow) {
    static final Projection TRACKER =
            Projection.of().with("Events", Projection.of("RescheduleTime", "Delay", "PrevAllocID"));

    private static final Rescheduling USUAL = new Rescheduling(null, 0);

    static Rescheduling of(@Nullable Job job) {
        if (job == null || job.deleted() || job.type().perNode()) {
            return USUAL;
        }
        List<Deployment> deployments = JobNote.of(job).deployments();
        Deployment newest = deployments.isEmpty() ? null : deployments.get(0);
        String halted =
                newest != null && newest.failed() && newest.jobVersion() == job.specVersion() && !newest.reverts()
                        ? newest.id()
                        : null;
        boolean replaces = job.type().runsToCompletion()
                || job.updateUnderWay()
                || !job.placementFailures().isEmpty();
        return new Rescheduling(halted, replaces ? job.specVersion() : 0);
    }

    /** Whether the task, which has this note, will not be tried again. */
    boolean abandons(TaskNote note, @Nullable Long specVersion) {
        TaskNote.Retry retry = note.retry();
        return retry != null
                && (specVersion == null || specVersion >= replacedBelow)
                && (retry.spent() || (halted != null && halted.equals(retry.deployment())));
    }

    static @Nullable ReschedulePolicy policy(Fields group) {
        return group.get("ReschedulePolicy")
                .orNull(policy -> new ReschedulePolicy(
                        policy.get("Unlimited").bool(false),
                        policy.get("Attempts").whole(0),
                        policy.get("Interval").whole(0),
                        policy.get("Delay").whole(0),
                        policy.get("DelayFunction").word(),
                        policy.get("MaxDelay").whole(0)));
    }

    /** Null unless the allocation has failed and still fills its instance. */
    static TaskNote.@Nullable Retry retry(Allocation allocation, JobNote job, TaskNote earlier) {
        if (allocation.state() != TaskState.FAILED
                || allocation.stopWanted()
                || allocation.next() != null
                || allocation.forced()) {
            return null;
        }
        // An ended allocation keeps the policy that it had, whatever becomes of the job's.
        TaskNote.Retry known = earlier.retry();
        boolean spent = allocation.followUp() == null
                && ((known != null && known.spent())
                        || spent(allocation, job.group(allocation.group()).reschedule()));
        String deployment =
                known != null && known.deployment() != null ? known.deployment() : deployment(allocation, job);
        return new TaskNote.Retry(spent, deployment);
    }

    /** A listing does not name the deployment. The newest one has placed those of its version that have a verdict. */
    private static @Nullable String deployment(Allocation allocation, JobNote job) {
        if (allocation.jobVersion() == null || job.deployments().isEmpty()) {
            return allocation.deployment();
        }
        Deployment newest = job.deployments().get(0);
        return newest.jobVersion() == allocation.jobVersion() && allocation.healthy() != null ? newest.id() : null;
    }

    /** The interval counts back from the failure, so no attempt comes free by waiting. */
    private static boolean spent(Allocation allocation, @Nullable ReschedulePolicy policy) {
        Instant failed = allocation.ended();
        if (policy == null || policy.unlimited() || failed == null) {
            return false;
        }
        List<Allocation.Attempt> attempts = allocation.attempts();
        Instant from = failed.minusNanos(policy.interval());
        return attempts.stream().filter(attempt -> attempt.time().isAfter(from)).count() >= policy.attempts()
                || (!attempts.isEmpty() && nextDelay(policy, attempts, failed) >= policy.interval());
    }

    private static long nextDelay(ReschedulePolicy policy, List<Allocation.Attempt> attempts, Instant failed) {
        Allocation.Attempt last = attempts.get(attempts.size() - 1);
        long delay;
        if (policy.delayFunction().equals("exponential")) {
            delay = 2 * last.delay();
        } else if (policy.delayFunction().equals("fibonacci") && attempts.size() > 1) {
            long before = attempts.get(attempts.size() - 2).delay();
            delay = before == policy.maxDelay() && last.delay() == policy.delay()
                    ? last.delay()
                    : last.delay() + before;
        } else {
            return policy.delay();
        }
        if (policy.maxDelay() <= 0 || delay <= policy.maxDelay()) {
            return delay;
        }
        return failed.isAfter(last.time().plusNanos(policy.maxDelay())) ? policy.delay() : policy.maxDelay();
    }
}
