package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;

import dev.muster.rules.Budgets;
import dev.muster.rules.RuleContext;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.state.cluster.Budget;
import dev.muster.state.cluster.JobType;
import dev.muster.state.job.GroupTally;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Rule;
import java.time.Duration;
import java.util.List;

/**
 * The {@code availability} rule. Leaving out what is excused, more of a service's group is down than its budget allows,
 * or something is down and nothing serves.
 */
public final class AvailabilityRule implements GroupRule {
    @Override
    public Rule name() {
        return Rule.AVAILABILITY;
    }

    @Override
    public RuleSettings defaults() {
        return RuleSettings.waiting(Duration.ofMinutes(1))
                .maxUnavailable(new Budget(Budget.Kind.PERCENT, 25))
                .grace(Duration.ofMinutes(5))
                .updateGrace(Duration.ofMinutes(10))
                .objective(0.999)
                .build();
    }

    @Override
    public List<String> ownSettings() {
        return List.of("maxUnavailable", "grace", "updateGrace", "minUptime", "objective", "readiness");
    }

    @Override
    public boolean watches(JobType type) {
        return type == JobType.SERVICE;
    }

    @Override
    public long judge(JobState jobState, String name) {
        GroupTally group = jobState.group(name);
        if (!group.isShort && !group.episodes.containsKey(name())) {
            // Nearly always so.
            SlaSamples.judged(jobState, name, null, false);
            return RuleContext.NEVER;
        }
        ViolationLifecycle lifecycle = jobState.lifecycle(name(), name);
        Budget budget = JobStatistics.budget(jobState, name);
        Integer limit = Budgets.limit(budget, group.desired);
        Shortfall shortfall = Shortfall.of(jobState, name, lifecycle.settings());
        boolean overBudget = limit != null && shortfall.unexcused() > limit;
        boolean totalOutage = group.serving == 0 && shortfall.unexcused() > 0 && !Budgets.allowsTotalOutage(budget);
        Episode before = group.episodes.get(name());
        long due = lifecycle.judgeIn(
                group.episodes,
                overBudget || totalOutage,
                () -> new MissingInstances(jobState, name).finding(shortfall, requireNonNull(limit)),
                jobState.context);
        SlaSamples.judged(jobState, name, shortfall, overBudget || totalOutage);
        SlaSamples.noteFiring(jobState, name, before, group.episodes.get(name()));
        return Math.min(due, shortfall.nextExpiry());
    }
}
