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

/** Judges {@code batch-failed} on a parent: a child has failed, and none has succeeded since. */
final class FailedChildren {
    private FailedChildren() {}

    /** Judges the parent, and gives the next time at which the verdict could change by itself. */
    static long judge(ParentTally tally, Store.Table<String, Child> children, Policy policy, RuleContext context) {
        TimedId failure = Outcomes.last(tally, Outcome.FAILED);
        TimedId success = Outcomes.last(tally, Outcome.SUCCEEDED);
        long failed = failure == null ? Long.MIN_VALUE : failure.time().toEpochMilli();
        long forgotten = failed + policy.retention().toMillis();
        boolean failing = tally.alerts
                && failure != null
                && failed > tally.withdrawn
                && context.now() < forgotten
                && (success == null || !success.time().isAfter(failure.time()));
        if (tally.withdrawn == context.now()) {
            tally.batchFailed = ViolationLifecycle.end(tally.batchFailed, context);
        }
        tally.batchFailed = ParentRule.lifecycle(Rule.BATCH_FAILED, tally, policy)
                .judge(
                        tally.batchFailed,
                        Verdict.of(
                                failing,
                                () -> finding(tally, requireNonNull(failure).id(), children)),
                        context);
        return failing
                ? Math.min(ViolationLifecycle.due(tally.batchFailed), forgotten)
                : ViolationLifecycle.due(tally.batchFailed);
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
