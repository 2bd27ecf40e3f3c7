package dev.muster.rules.job;

import dev.muster.rules.ViolationRule;
import dev.muster.state.cluster.JobType;

/** A rule whose subject is a group of a job. Its episode is kept under its name in the group's tally. */
interface GroupRule extends ViolationRule {
    /** Whether it applies to the groups of such a job. If not, their episodes end at once. */
    boolean watches(JobType type);

    /** Judges the group, and gives the next time at which the verdict could change by itself. */
    long judge(JobState jobState, String name);
}
