package dev.muster.rules;

import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Other settings for the subjects that match. A null pattern matches anything; any other needs the subject to have
 * that field.
 *
 * @param node matched against the node's name and its id
 * @param meta patterns for the values of these keys in the job's meta
 * @param rules the settings of every rule, already merged over the general ones
 */
public record RuleOverride(
        @Nullable String namespace,
        @Nullable String job,
        @Nullable String group,
        @Nullable String node,
        Map<String, String> meta,
        Map<Rule, RuleSettings> rules)
        implements Serializable {

    boolean matches(Subject subject, Map<String, String> ofJob) {
        return matches(namespace, subject.namespace())
                && matches(job, subject.job())
                && matches(group, subject.group())
                && (matches(node, subject.node()) || matches(node, subject.nodeName()))
                && meta.entrySet().stream().allMatch(entry -> matches(entry.getValue(), ofJob.get(entry.getKey())));
    }

    private static boolean matches(@Nullable String pattern, @Nullable String value) {
        return pattern == null || (value != null && Glob.matches(pattern, value));
    }
}
