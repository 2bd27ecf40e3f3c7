package dev.muster.rules.job.row;

import dev.muster.log.row.JobSettings;
import dev.muster.log.row.JobSettingsBuilder;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.SummaryText;
import dev.muster.rules.job.view.JobView;
import dev.muster.state.cluster.Budget;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobType;
import dev.muster.state.violation.Rule;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Renders the field {@code settings} of a job's row. */
final class OwnSettings {
    /** The row has each group's name once already, and must fit in a Kafka message even if every character is escaped. */
    private static final int MAX_NAME_CHARS = 20_000;

    private OwnSettings() {}

    /** Null if the job leaves everything to the settings, as most do. */
    static @Nullable JobSettings of(JobView view) {
        Job job = view.job();
        Job record = view.record();
        Map<String, Map<String, String>> groups = job.type().runsToCompletion() ? null : groups(view);
        boolean tooLarge = groups != null
                && groups.keySet().stream().mapToInt(String::length).sum() > MAX_NAME_CHARS;
        JobSettings settings = JobSettingsBuilder.builder()
                .required(flag(job.required()))
                .launcher(flag(job.launcher()))
                .scheduled(flag(job.schedule() != null && job.schedule().enabled()))
                .unreported(flag(job.status() == null))
                .metaMatches(view.policy().metaMatches(record == null ? Map.of() : record.meta()))
                .groups(tooLarge ? null : groups)
                .groupsOmitted(flag(tooLarge))
                .build();
        return settings.equals(JobSettings.NONE) ? null : settings;
    }

    private static @Nullable Boolean flag(boolean set) {
        return set ? Boolean.TRUE : null;
    }

    private static @Nullable Map<String, Map<String, String>> groups(JobView view) {
        Map<String, Map<String, String>> groups = new TreeMap<>();
        for (String name : view.groupNames()) {
            Map<String, String> values = values(view, name);
            if (!values.isEmpty()) {
                groups.put(name, values);
            }
        }
        return groups.isEmpty() ? null : groups;
    }

    /** A job's budget always wins, and its times win if they are longer. */
    private static Map<String, String> values(JobView view, String name) {
        Job job = view.job();
        Group group = job.group(name);
        Map<String, String> values = new TreeMap<>();
        Budget budget = job.type() == JobType.SERVICE ? job.budgetOf(name) : group == null ? null : group.budget();
        if (budget != null) {
            values.put("maxUnavailable", budget.text());
        }
        long healthyDeadline = group == null ? 0 : group.healthyDeadlineMillis();
        if (healthyDeadline > 0 || job.minUptimeMillis() > 0) {
            RuleSettings settings = view.settings(Rule.AVAILABILITY, name);
            if (healthyDeadline > settings.updateGrace().toMillis()) {
                values.put("updateGrace", SummaryText.duration(healthyDeadline));
            }
            if (job.minUptimeMillis() > settings.minUptime().toMillis()) {
                values.put("minUptime", SummaryText.duration(job.minUptimeMillis()));
            }
        }
        return values;
    }
}
