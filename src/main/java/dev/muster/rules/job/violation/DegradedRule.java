package dev.muster.rules.job.violation;

import dev.muster.rules.RuleSettings;
import dev.muster.rules.Verdict;
import dev.muster.rules.job.view.GroupView;
import dev.muster.rules.job.view.Shortfall;
import dev.muster.state.cluster.JobType;
import dev.muster.state.violation.Rule;
import java.time.Duration;
import java.util.function.IntPredicate;

/** The {@code degraded} rule: a service's group has lacked an instance without an excuse for long, even within budget. */
public final class DegradedRule extends GroupRule {
    public DegradedRule() {
        super(Rule.DEGRADED, RuleSettings.waiting(Duration.ofMinutes(30)));
    }

    @Override
    public boolean watches(JobType type) {
        return type == JobType.SERVICE;
    }

    @Override
    public Verdict judge(GroupView group) {
        Shortfall shortfall = group.shortfall();
        IntPredicate condition =
                unexcused -> unexcused > 0 && shortfall.allowance().limit() != null;
        return Verdict.of(
                        condition.test(shortfall.unexcused()),
                        () -> new MissingInstances(group).finding(name(), shortfall.since()))
                .excusedBy(shortfall.excuse(condition))
                .inhibitedBy(group.episodes().get(Rule.AVAILABILITY))
                .until(shortfall.nextExpiry());
    }
}
