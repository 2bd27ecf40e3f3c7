package dev.muster.rules.job.violation;

import dev.muster.rules.Verdict;
import dev.muster.rules.ViolationRule;
import dev.muster.rules.job.view.GroupView;
import dev.muster.state.cluster.JobType;

/** A rule whose subject is a group of a job that is meant to run tasks. */
public interface GroupRule extends ViolationRule {
    /** Whether it applies to the groups of such a job. If not, their episodes end at once, without {@code clearAfter}. */
    boolean watches(JobType type);

    Verdict judge(GroupView group);
}
