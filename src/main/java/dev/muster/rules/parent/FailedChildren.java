package dev.muster.rules.parent;

import static java.util.Objects.requireNonNull;

import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.Store;
import dev.muster.rules.SummaryText;
import dev.muster.rules.Verdict;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.state.TimedId;
import dev.muster.state.cluster.Outcome;
import dev.muster.state.parent.Child;
import dev.muster.state.parent.ParentTally;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Judges {@code batch-failed} on a parent: a child has failed, and no success has cleared that failure.
 *
 * <p>The children of a periodic job repeat the same work, so any later success clears a failure. Those of other parents
 * do different work. There only a child that was created after the failure can be its retry, and since it may not be,
 * it clears the failure only once the rule has fired.
 *
 * <p>A success that clears the latest failure clears all earlier ones, so two timestamps suffice for any number.
 */
final class FailedChildren {
    private FailedChildren() {}

    /**
     * The child as its parent stores it. Without a creation time it dates from its first report. A time that is not
     * before its end is dropped: that is how Armada's decoder dates a job that was submitted before the input began.
     */
    static Child dated(@Nullable Child before, Child reported, long now) {
        Instant created = reported.created();
        if (created == null) {
            return reported.withCreated(before == null ? Instant.ofEpochMilli(now) : before.created());
        }
        return reported.ended() == null || created.isBefore(reported.ended()) ? reported : reported.withCreated(null);
    }

    /** Records a child's new outcome. */
    static void follow(ParentTally tally, @Nullable Child before, Child after) {
        Instant created = after.created();
        Instant ended = after.ended();
        if (ended == null) {
            return;
        }
        if (after.outcome() == Outcome.FAILED && (before == null || before.outcome() != Outcome.FAILED)) {
            open(tally, ended);
        }
        if (after.outcome() == Outcome.SUCCEEDED && created != null) {
            long latestPossible = Math.min(created.toEpochMilli(), ended.toEpochMilli());
            tally.newestSuccessCreated = Math.max(tally.newestSuccessCreated, latestPossible);
        }
    }

    private static void open(ParentTally tally, Instant failed) {
        tally.openFailuresSince = Math.min(tally.openFailuresSince, failed.toEpochMilli());
    }

    /** Judges the parent, and gives the next time at which the verdict could change by itself. */
    static long judge(ParentTally tally, Store.Table<String, Child> children, Policy policy, RuleContext context) {
        if (tally.withdrawn == context.now()) {
            tally.batchFailed = ViolationLifecycle.end(tally.batchFailed, context);
        }
        boolean wasFiring = ViolationLifecycle.firing(tally.batchFailed);
        long due = judgeOnce(tally, children, policy, context);
        // Firing lets a retry that has already succeeded clear the failure.
        return !wasFiring && ViolationLifecycle.firing(tally.batchFailed)
                ? judgeOnce(tally, children, policy, context)
                : due;
    }

    private static long judgeOnce(
            ParentTally tally, Store.Table<String, Child> children, Policy policy, RuleContext context) {
        ViolationLifecycle lifecycle = ParentRule.lifecycle(Rule.BATCH_FAILED, tally, policy);
        TimedId failure = Outcomes.last(tally, Outcome.FAILED);
        if (failure != null) {
            openOrClear(tally, failure.time(), lifecycle.settings().enabled());
        }
        long failed = failure == null ? Long.MIN_VALUE : failure.time().toEpochMilli();
        long forgotten = failed + policy.retention().toMillis();
        boolean failing = tally.alerts
                && failed >= tally.openFailuresSince
                && failed > tally.withdrawn
                && context.now() < forgotten;
        tally.batchFailed = lifecycle.judge(
                tally.batchFailed,
                Verdict.of(failing, () -> finding(tally, requireNonNull(failure).id(), children))
                        .lapsingAt(forgotten),
                context);
        return Math.min(ViolationLifecycle.due(tally.batchFailed), failing ? forgotten : RuleContext.NEVER);
    }

    private static void openOrClear(ParentTally tally, Instant lastFailure, boolean enabled) {
        TimedId success = Outcomes.last(tally, Outcome.SUCCEEDED);
        boolean periodic = tally.schedule != null || tally.scheduleDisabled;
        boolean retried = tally.newestSuccessCreated > lastFailure.toEpochMilli();
        boolean yetToFire = enabled && !ViolationLifecycle.firing(tally.batchFailed);
        if (success == null || !success.time().isAfter(lastFailure)) {
            open(tally, lastFailure);
        } else if (periodic || (retried && !yetToFire)) {
            tally.openFailuresSince = Long.MAX_VALUE;
        }
    }

    private static Finding finding(ParentTally tally, String failed, Store.Table<String, Child> children) {
        TimedId success = Outcomes.last(tally, Outcome.SUCCEEDED);
        Child child = children.get(failed);
        return Finding.of("Batch job %s of %s failed (%s so far)%s; %s."
                        .formatted(
                                failed,
                                tally.id,
                                SummaryText.count(Outcomes.total(tally, Outcome.FAILED), "failure"),
                                child == null || child.failure() == null ? "" : child.failure(),
                                success == null
                                        ? "none has succeeded yet"
                                        : "the last success was at " + SummaryText.time(success.time())))
                .build();
    }
}
