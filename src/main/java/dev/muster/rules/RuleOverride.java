package dev.muster.rules;

import dev.muster.log.row.RuleSettingsRow.Match;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import dev.muster.state.violation.SubjectBuilder;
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

    /** Whether a subject fits all of these patterns but those for meta, which a reader cannot see. */
    public static boolean matches(Match match, Subject subject) {
        return new RuleOverride(match.namespace(), match.job(), match.group(), match.node(), Map.of(), Map.of())
                .matches(subject, Map.of());
    }

    boolean matches(Subject subject, Map<String, String> ofJob) {
        return matches(namespace, subject.namespace())
                && matches(job, subject.job())
                && matches(group, subject.group())
                && (matches(node, subject.node()) || matches(node, subject.nodeName()))
                && matchesMeta(ofJob);
    }

    Match match() {
        return new Match(namespace, job, group, node, meta.isEmpty() ? null : meta);
    }

    /** Whether it has patterns for meta, and this meta fits them. */
    boolean asksFor(Map<String, String> ofJob) {
        return !meta.isEmpty() && matchesMeta(ofJob);
    }

    /**
     * Whether it matches every subject that another does. The other's patterns are taken as text: only a wildcard can
     * match a {@code *} in them, and it then matches whatever that stands for.
     */
    boolean hides(RuleOverride other) {
        String anyJob = other.namespace != null || other.job != null || other.group != null || !other.meta.isEmpty()
                ? "*"
                : null;
        return matches(
                SubjectBuilder.builder()
                        .namespace(other.namespace == null ? anyJob : other.namespace)
                        .job(other.job == null ? anyJob : other.job)
                        .group(other.group)
                        .node(other.node)
                        .build(),
                other.meta);
    }

    private boolean matchesMeta(Map<String, String> ofJob) {
        return meta.entrySet().stream().allMatch(entry -> matches(entry.getValue(), ofJob.get(entry.getKey())));
    }

    private static boolean matches(@Nullable String pattern, @Nullable String value) {
        return pattern == null || (value != null && Glob.matches(pattern, value));
    }
}
