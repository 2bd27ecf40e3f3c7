package dev.muster.rules.job.violation;

import dev.muster.rules.RuleSettings;
import dev.muster.rules.Verdict;
import dev.muster.rules.job.view.GroupView;
import dev.muster.rules.job.view.Shortfall;
import dev.muster.state.cluster.Budget;
import dev.muster.state.cluster.JobType;
import dev.muster.state.violation.Rule;
import java.time.Duration;

/**
 * The {@code availability} rule. Leaving out what is excused, more of a service's group is down than its budget allows,
 * or something is down and nothing serves.
 */
public final class AvailabilityRule extends GroupRule {
    private static final String[] OWN_SETTINGS = {
        "maxUnavailable", "grace", "updateGrace", "outageGrace", "minUptime", "objective", "readiness"
    };

    public AvailabilityRule() {
        super(
                Rule.AVAILABILITY,
                RuleSettings.paging(Duration.ofMinutes(1))
                        .maxUnavailable(new Budget(Budget.Kind.PERCENT, 25))
                        .grace(Duration.ofMinutes(5))
                        .updateGrace(Duration.ofMinutes(10))
                        .outageGrace(Duration.ofMinutes(2))
                        .objective(0.999),
                OWN_SETTINGS);
    }

    @Override
    public boolean watches(JobType type) {
        return type == JobType.SERVICE;
    }

    @Override
    public Verdict judge(GroupView group) {
        Shortfall shortfall = group.shortfall();
        return Verdict.of(
                        shortfall.overBudget(),
                        () -> new MissingInstances(group).finding(name(), shortfall.overBudgetSince()))
                .excusedBy(
                        shortfall.excuse(unexcused -> shortfall.allowance().exceeded(shortfall.serving(), unexcused)))
                .until(shortfall.nextExpiry());
    }
}
