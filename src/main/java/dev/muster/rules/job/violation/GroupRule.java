package dev.muster.rules.job.violation;

import dev.muster.rules.RuleSettingsBuilder;
import dev.muster.rules.Verdict;
import dev.muster.rules.ViolationRule;
import dev.muster.rules.job.view.GroupView;
import dev.muster.state.cluster.JobType;
import dev.muster.state.violation.Rule;

/** A rule whose subject is a group of a job that is meant to run tasks. */
public abstract class GroupRule extends ViolationRule {
    GroupRule(Rule name, RuleSettingsBuilder defaults, String... ownSettings) {
        super(name, defaults, ownSettings);
    }

    /** Whether it applies to the groups of such a job. If not, their episodes end at once, without {@code clearAfter}. */
    public abstract boolean watches(JobType type);

    public abstract Verdict judge(GroupView group);
}
