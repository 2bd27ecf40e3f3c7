package dev.muster.rules.sla;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.rules.Glob;
import dev.muster.rules.Regexps;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.Reason;
import dev.muster.state.sla.GroupSample;
import dev.muster.state.sla.LabelMatcher;
import dev.muster.state.sla.SlaTally;
import dev.muster.state.sla.Window;
import dev.muster.state.violation.Rule;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which groups a maintenance window is for. */
public final class WindowMatch {
    /** The one label of an alert that depends on the outage, and not on the group. */
    private static final String CAUSE = "cause";

    /** Its values: why an instance stopped, or that it has yet to start. */
    private static final List<String> CAUSES = Stream.concat(
                    Stream.of(Reason.values()).map(Reason::toString), Stream.of("new"))
            .toList();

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
        return allows(window, sample.labels(), requireNonNullElse(sample.cause(), ""));
    }

    /** The causes of the group's outages that the window is for; null if it is for all. */
    static @Nullable List<String> causes(Window window, SlaTally group) {
        List<String> allowed = CAUSES.stream()
                .filter(cause -> allows(window, group.labels, cause))
                .toList();
        return allowed.equals(CAUSES) ? null : allowed;
    }

    private static boolean allows(Window window, Map<String, String> labels, String outageCause) {
        String cause = labels.getOrDefault(CAUSE, outageCause);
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
