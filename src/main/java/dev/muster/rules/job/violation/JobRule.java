package dev.muster.rules.job.violation;

import dev.muster.rules.Verdict;
import dev.muster.rules.ViolationRule;
import dev.muster.rules.job.view.JobView;

/** A rule whose subject is a job. */
public interface JobRule extends ViolationRule {
    /** Whether it applies to the job as it is now. If not, its episode ends at once, without {@code clearAfter}. */
    boolean watches(JobView view);

    Verdict judge(JobView view);
}
