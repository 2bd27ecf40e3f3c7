package dev.muster.rules.job.violation;

import static java.util.Objects.requireNonNull;

import dev.muster.rules.RuleContext;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.SummaryText;
import dev.muster.rules.TaskCounts;
import dev.muster.rules.Verdict;
import dev.muster.rules.job.view.JobView;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.Rollout;
import dev.muster.state.cluster.UpdatePhase;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import java.time.Duration;

/**
 * The {@code rollout} rule: an update has failed and no later one has succeeded, or one has been under way for too
 * long. {@code by-system-job} adds a third case, an update that leaves a system job with no node.
 */
public final class RolloutRule extends JobRule {
    public RolloutRule() {
        super(Rule.ROLLOUT, RuleSettings.waiting(Duration.ZERO).within(Duration.ofHours(1)), "within");
    }

    @Override
    public boolean watches(JobView view) {
        return view.wantsTasks() && view.job().status() != null;
    }

    @Override
    public Verdict judge(JobView view) {
        Rollout rollout = view.rollout();
        long failedUntil = rollout.failedUntil(view.policy().retention());
        long lateAt = rollout.started() == null
                ? RuleContext.NEVER
                : rollout.started().plus(view.settings(name(), null).within()).toEpochMilli();
        boolean failed = view.now() < failedUntil;
        boolean late = view.now() >= lateAt;
        return Verdict.of(failed || late, () -> finding(view.job(), rollout, failed))
                .lapsingAt(lateAt <= failedUntil || late ? RuleContext.NEVER : failedUntil)
                .until(failed ? failedUntil : RuleContext.NEVER)
                .until(late ? RuleContext.NEVER : lateAt);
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
                    .formatted(SummaryText.time(requireNonNull(rollout.started())), delayReason(job, rollout));
        }
        return Finding.of("%s of %s %s."
                        .formatted(job.specVersion() == 0 ? "A deployment" : "An update", SummaryText.job(job), what))
                .build();
    }

    private static String delayReason(Job job, Rollout rollout) {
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
