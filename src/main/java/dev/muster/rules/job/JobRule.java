package dev.muster.rules.job;

import dev.muster.rules.ViolationRule;

/** A rule whose subject is a job. Its episode is kept under its name in the job's tally. */
interface JobRule extends ViolationRule {
    /** Whether it applies to the job as it is now. If not, its episode ends at once. */
    boolean watches(JobState jobState);

    /** Judges the job, and gives the next time at which the verdict could change by itself. */
    long judge(JobState jobState);
}
