package dev.muster.rules.parent;

import static java.util.Objects.requireNonNull;

import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.SummaryText;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.state.Finding;
import dev.muster.state.JobId;
import dev.muster.state.Outcome;
import dev.muster.state.ParentTally;
import dev.muster.state.Rule;
import dev.muster.state.Subject;
import dev.muster.state.TimedId;

/** Judges {@code batch-failed} on a parent: a child has failed, and none has succeeded since. */
final class FailedChildren {
    private FailedChildren() {}

    /** Judges the parent, and gives the next time at which the verdict could change by itself. */
    static long judge(ParentTally tally, Policy policy, RuleContext context) {
        JobId id = requireNonNull(tally.id);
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
        tally.batchFailed = ViolationLifecycle.of(
                        policy, Rule.BATCH_FAILED, Subject.of(id).build())
                .judge(
                        tally.batchFailed,
                        failing,
                        () -> {
                            String since = success == null
                                    ? "none has succeeded yet"
                                    : "the last success was "
                                            + SummaryText.duration(context.now()
                                                    - success.time().toEpochMilli()) + " ago";
                            return Finding.of("Batch job %s of %s failed (%s so far); %s."
                                            .formatted(
                                                    requireNonNull(failure).id(),
                                                    id,
                                                    SummaryText.count(Outcomes.total(tally, Outcome.FAILED), "failure"),
                                                    since))
                                    .build();
                        },
                        context);
        return failing
                ? Math.min(ViolationLifecycle.due(tally.batchFailed), forgotten)
                : ViolationLifecycle.due(tally.batchFailed);
    }
}
