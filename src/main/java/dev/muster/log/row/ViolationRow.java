package dev.muster.log.row;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.state.Labels;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import dev.muster.state.violation.Violation;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One episode of a rule on a subject. */
@RecordBuilder
public record ViolationRow(
        Rule rule,
        State state,
        String severity,
        Map<String, String> labels,
        @Nullable Map<String, String> annotations,
        String summary,
        @Nullable Instant downSince,
        Instant since,
        Instant firedAt,
        @Nullable Instant until,
        @Nullable Instant resolvedAt,
        @Nullable String namespace,
        @Nullable String job,
        @Nullable String group,
        @Nullable String node,
        @Nullable String nodeName,
        @Nullable String device,
        @Nullable Integer desired,
        @Nullable Integer available,
        @Nullable Integer unavailable,
        @Nullable Integer maxUnavailable,
        @Nullable Map<String, Integer> causes,
        @Nullable String cause,
        @Nullable List<String> jobs,
        @Nullable List<String> nodes)
        implements Row {

    /** Whether the episode goes on. */
    public enum State {
        FIRING,
        RESOLVED;

        @Override
        public String toString() {
            return Labels.kebab(this);
        }
    }

    public static ViolationRow of(Violation violation) {
        Subject subject = violation.subject();
        Finding finding = violation.finding();
        return ViolationRowBuilder.builder()
                .rule(violation.rule())
                .state(violation.firing() ? State.FIRING : State.RESOLVED)
                .severity(violation.severity())
                .labels(violation.labels())
                .annotations(violation.annotations().isEmpty() ? null : violation.annotations())
                .summary(finding.summary())
                .downSince(instant(finding.downSince()))
                .since(Instant.ofEpochMilli(violation.since()))
                .firedAt(Instant.ofEpochMilli(violation.firedAt()))
                .until(instant(violation.until()))
                .resolvedAt(instant(violation.resolvedAt()))
                .namespace(subject.namespace())
                .job(subject.job())
                .group(subject.group())
                .node(subject.node())
                .nodeName(subject.nodeName())
                .device(subject.device())
                .desired(finding.desired())
                .available(finding.available())
                .unavailable(finding.unavailable())
                .maxUnavailable(finding.maxUnavailable())
                .causes(finding.causes())
                .cause(finding.cause())
                .jobs(finding.jobs())
                .nodes(finding.nodes())
                .build();
    }

    /** The same episode with the summary and figures of its rule's present state, which must have them. */
    public ViolationRow with(RuleStateRow present) {
        return ViolationRowBuilder.builder(this)
                .summary(requireNonNull(present.summary()))
                .desired(present.desired())
                .available(present.available())
                .unavailable(present.unavailable())
                .maxUnavailable(present.maxUnavailable())
                .causes(present.causes())
                .cause(present.cause())
                .jobs(present.jobs())
                .nodes(present.nodes())
                .build();
    }

    public Subject subject() {
        return new Subject(namespace, job, group, node, nodeName, device);
    }

    /** What one subject's episodes of a rule have in common: the identity of their {@link RuleStateRow}. */
    public List<?> ruleAndSubject() {
        return RuleStateRow.identity(rule, subject());
    }

    /** The start that people are shown: that of the trouble, not that of the condition, which an excuse delays. */
    public Instant began() {
        return requireNonNullElse(downSince, since);
    }

    private static @Nullable Instant instant(@Nullable Long millis) {
        return millis == null ? null : Instant.ofEpochMilli(millis);
    }

    @Override
    public List<?> identity() {
        return Arrays.asList(rule, namespace, job, group, node, device, since);
    }
}
