package dev.muster.rules.job.violation;

import dev.muster.rules.RuleSettingsBuilder;
import dev.muster.rules.Verdict;
import dev.muster.rules.ViolationRule;
import dev.muster.rules.job.view.JobView;
import dev.muster.state.violation.Rule;

/** A rule whose subject is a job. */
public abstract class JobRule extends ViolationRule {
    JobRule(Rule name, RuleSettingsBuilder defaults, String... ownSettings) {
        super(name, defaults, ownSettings);
    }

    /** Whether it applies to the job as it is now. If not, its episode ends at once, without {@code clearAfter}. */
    public abstract boolean watches(JobView view);

    public abstract Verdict judge(JobView view);
}
