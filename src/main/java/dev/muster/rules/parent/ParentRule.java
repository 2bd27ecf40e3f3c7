package dev.muster.rules.parent;

import static java.util.Objects.requireNonNull;

import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.RuleSettingsBuilder;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.rules.ViolationRule;
import dev.muster.state.parent.ParentTally;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import java.util.HashMap;
import java.util.Map;

/** A rule whose subject is a job that launches others. Its episode is kept under its name in the parent's tally. */
abstract class ParentRule extends ViolationRule {
    ParentRule(Rule name, RuleSettingsBuilder defaults, String... ownSettings) {
        super(name, defaults, ownSettings);
    }

    /** Judges the parent, and gives the next time at which the verdict could change by itself. */
    abstract long judge(ParentTally tally, Policy policy, RuleContext context);

    /** The parent's meta laid over the child's, since a dispatch can add keys that the parent lacks. */
    static Map<String, String> meta(ParentTally tally) {
        Map<String, String> meta = new HashMap<>(tally.childMeta);
        meta.putAll(tally.meta);
        return meta;
    }

    static ViolationLifecycle lifecycle(Rule rule, ParentTally tally, Policy policy) {
        return ViolationLifecycle.ofJob(
                        policy, rule, Subject.of(requireNonNull(tally.id)).build(), meta(tally))
                .childOf(tally.grandparent);
    }
}
