package dev.muster.rules.parent;

import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.ViolationRule;
import dev.muster.state.ParentTally;

/** A rule whose subject is a job that launches others. Its episode is kept under its name in the parent's tally. */
interface ParentRule extends ViolationRule {
    /** Judges the parent, and gives the next time at which the verdict could change by itself. */
    long judge(ParentTally tally, Policy policy, RuleContext context);
}
