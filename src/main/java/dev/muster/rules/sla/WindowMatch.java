package dev.muster.rules.sla;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.rules.Glob;
import dev.muster.rules.Regexps;
import dev.muster.state.cluster.JobId;
import dev.muster.state.sla.GroupSample;
import dev.muster.state.sla.LabelMatcher;
import dev.muster.state.sla.SlaTally;
import dev.muster.state.sla.Window;
import dev.muster.state.violation.Rule;
import java.util.HashMap;
import java.util.Map;

/** Decides which groups a maintenance window is for. */
public final class WindowMatch {
    /** The one label of an alert that depends on the outage, and not on the group. */
    private static final String CAUSE = "cause";

    private WindowMatch() {}

    /** Whether a label's value meets a condition. An expression that cannot be read is met by nothing, negated or not. */
    public static boolean accepts(LabelMatcher matcher, String value) {
        if (!matcher.regex()) {
            return matcher.value().equals(value) != matcher.negated();
        }
        return Regexps.search("^(?:" + matcher.value() + ")$", value)
                .map(found -> found != matcher.negated())
                .orElse(false);
    }

    /** Whether the window is for this group, whatever brings it down. */
    static boolean selects(Window window, SlaTally group) {
        Map<String, String> labels = alertLabels(group);
        return window.match().entrySet().stream()
                        .allMatch(field -> Glob.matches(field.getValue(), labels.getOrDefault(field.getKey(), "")))
                && window.matchers().stream()
                        .filter(matcher -> !matcher.name().equals(CAUSE))
                        .allMatch(matcher -> accepts(matcher, labels.getOrDefault(matcher.name(), "")));
    }

    /** Whether the window is for this kind of outage. */
    static boolean allows(Window window, GroupSample sample) {
        String cause = sample.labels().getOrDefault(CAUSE, requireNonNullElse(sample.cause(), ""));
        return window.matchers().stream()
                .filter(matcher -> matcher.name().equals(CAUSE))
                .allMatch(matcher -> accepts(matcher, cause));
    }

    private static Map<String, String> alertLabels(SlaTally group) {
        JobId job = requireNonNull(group.job);
        Map<String, String> labels = new HashMap<>(group.labels);
        labels.put("alertname", Rule.AVAILABILITY.alertName());
        labels.put("severity", group.severity);
        labels.put("namespace", job.namespace());
        labels.put("job", job.job());
        labels.put("group", group.group);
        return labels;
    }
}
