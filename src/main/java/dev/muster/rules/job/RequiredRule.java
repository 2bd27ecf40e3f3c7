package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;

import dev.muster.rules.RuleSettings;
import dev.muster.rules.SummaryText;
import dev.muster.state.cluster.Job;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The {@code required} rule: a job that must run is stopped, removed, scaled to 0 or has its schedule disabled. */
public final class RequiredRule implements JobRule {
    @Override
    public Rule name() {
        return Rule.REQUIRED;
    }

    @Override
    public RuleSettings defaults() {
        return RuleSettings.waiting(Duration.ofMinutes(1)).jobDecides(true).build();
    }

    /** A removed job is watched for as long as its removal is remembered. */
    @Override
    public boolean watches(JobState jobState) {
        Job record = jobState.record();
        if (record == null) {
            return false;
        }
        if (!record.deleted()) {
            // Children and batch work that has ended by itself are collected in time, and nobody misses them.
            jobState.tally.required = record.status() != null
                    && record.parent() == null
                    && (record.stopped() || !jobState.dead())
                    && marked(jobState, record);
        }
        return jobState.tally.required;
    }

    /** Where the settings do not say, the job's own definition does. */
    private boolean marked(JobState jobState, Job record) {
        RuleSettings settings = jobState.lifecycle(name(), null).settings();
        return settings.jobDecides() ? record.required() : settings.enabled();
    }

    @Override
    public long judge(JobState jobState) {
        String problem = problem(requireNonNull(jobState.record()));
        return jobState.judge(
                name(),
                problem != null,
                () -> Finding.of("%s must run, but %s.".formatted(SummaryText.job(jobState.job()), problem))
                        .build());
    }

    private static @Nullable String problem(Job job) {
        if (job.deleted()) {
            return "it was removed";
        }
        if (job.stopped()) {
            return "it is stopped";
        }
        if (job.schedule() != null && !job.schedule().enabled()) {
            return "its schedule is disabled";
        }
        boolean empty = !job.groups().isEmpty() && job.groups().stream().allMatch(group -> group.count() == 0);
        return empty ? "it is scaled to 0" : null;
    }
}
