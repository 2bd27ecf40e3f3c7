package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;

import dev.muster.rules.Budgets;
import dev.muster.rules.RuleContext;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.state.cluster.JobType;
import dev.muster.state.job.GroupTally;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Rule;
import java.time.Duration;

/** The {@code degraded} rule: a service's group has lacked an instance without an excuse for long, even within budget. */
public final class DegradedRule implements GroupRule {
    @Override
    public Rule name() {
        return Rule.DEGRADED;
    }

    @Override
    public RuleSettings defaults() {
        return RuleSettings.waiting(Duration.ofMinutes(30)).build();
    }

    @Override
    public boolean watches(JobType type) {
        return type == JobType.SERVICE;
    }

    @Override
    public long judge(JobState jobState, String name) {
        GroupTally group = jobState.group(name);
        Episode episode = group.episodes.get(name());
        if (!group.isShort && episode == null) {
            return RuleContext.NEVER;
        }
        ViolationLifecycle lifecycle = jobState.lifecycle(name(), name);
        Integer limit = Budgets.limit(JobStatistics.budget(jobState, name), group.desired);
        Shortfall shortfall = Shortfall.of(
                jobState, name, jobState.lifecycle(Rule.AVAILABILITY, name).settings());
        boolean condition = limit != null && shortfall.unexcused() > 0;
        boolean outranked = ViolationLifecycle.firing(group.episodes.get(Rule.AVAILABILITY));
        if (condition && outranked && lifecycle.settings().enabled() && !ViolationLifecycle.firing(episode)) {
            // The wait counts on, so that it can fire as soon as the graver episode ends.
            long since = episode == null ? jobState.now() : episode.since();
            group.episodes.put(name(), new Episode(since, null, null, RuleContext.NEVER));
            return shortfall.nextExpiry();
        }
        long due = lifecycle.judgeIn(
                group.episodes,
                condition,
                () -> new MissingInstances(jobState, name).finding(shortfall, requireNonNull(limit)),
                jobState.context);
        return Math.min(due, shortfall.nextExpiry());
    }
}
