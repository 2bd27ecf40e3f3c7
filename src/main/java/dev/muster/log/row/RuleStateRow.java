package dev.muster.log.row;

import static java.util.Objects.requireNonNull;

import dev.muster.state.Labels;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Excuse;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.RuleState;
import dev.muster.state.violation.Subject;
import dev.muster.state.violation.Violation;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A rule that is excused, waiting or firing for a subject. The fields from {@code summary} on are what it sees at
 * present; they follow within 30 seconds, and are null until then, and while it sees nothing wrong.
 *
 * @param excuseEnds when the condition will hold if nothing changes; null if the excuse never ends
 * @param since when the episode began; null if none has
 * @param firesAt when it will fire if nothing changes; null if it will not, or has
 * @param until since when the condition of the episode is false
 * @param clearsAt when that ends the episode, if it lasts
 */
@RecordBuilder
public record RuleStateRow(
        Rule rule,
        State state,
        @Nullable String namespace,
        @Nullable String job,
        @Nullable String group,
        @Nullable String node,
        @Nullable String nodeName,
        @Nullable String device,
        Excuse.@Nullable Kind excuse,
        @Nullable Instant excuseEnds,
        @Nullable Instant since,
        @Nullable Instant firesAt,
        @Nullable Instant firedAt,
        @Nullable Instant until,
        @Nullable Instant clearsAt,
        @Nullable String summary,
        @Nullable Instant downSince,
        @Nullable Integer desired,
        @Nullable Integer available,
        @Nullable Integer unavailable,
        @Nullable Integer maxUnavailable,
        @Nullable Map<String, Integer> causes,
        @Nullable String cause,
        @Nullable List<String> jobs,
        @Nullable List<String> nodes)
        implements Row {

    /** How near the rule is to firing. */
    public enum State {
        EXCUSED,
        WAITING,
        FIRING;

        @Override
        public String toString() {
            return Labels.kebab(this);
        }
    }

    public static RuleStateRowBuilder about(Rule rule, Subject subject) {
        return RuleStateRowBuilder.builder()
                .rule(rule)
                .namespace(subject.namespace())
                .job(subject.job())
                .group(subject.group())
                .node(subject.node())
                .nodeName(subject.nodeName())
                .device(subject.device());
    }

    /** The episode must have a {@link Episode#state}. */
    public static RuleStateRow of(Episode episode) {
        RuleState state = requireNonNull(episode.state());
        RuleStateRowBuilder row = about(state.rule(), state.subject());
        Excuse excuse = state.excuse();
        if (excuse != null) {
            row.excuse(excuse.kind()).excuseEnds(instant(excuse.ends()));
        }
        Violation fired = episode.fired();
        if (fired != null) {
            row.state(State.FIRING).firedAt(instant(fired.firedAt()));
        } else {
            row.state(excuse == null ? State.WAITING : State.EXCUSED).firesAt(instant(state.firesAt()));
        }
        if (!episode.ahead()) {
            row.since(instant(episode.since()));
            if (episode.falseSince() != null) {
                row.until(instant(episode.falseSince())).clearsAt(instant(episode.due()));
            }
        }
        Finding finding = state.finding();
        if (finding != null && (episode.falseSince() == null || excuse != null)) {
            row.summary(finding.summary())
                    .downSince(instant(finding.downSince()))
                    .desired(finding.desired())
                    .available(finding.available())
                    .unavailable(finding.unavailable())
                    .maxUnavailable(finding.maxUnavailable())
                    .causes(finding.causes())
                    .cause(finding.cause())
                    .jobs(finding.jobs())
                    .nodes(finding.nodes());
        }
        return row.build();
    }

    private static @Nullable Instant instant(@Nullable Long millis) {
        return millis == null || millis == Long.MAX_VALUE ? null : Instant.ofEpochMilli(millis);
    }

    public static List<?> identity(Rule rule, Subject subject) {
        return Arrays.asList(
                rule, subject.namespace(), subject.job(), subject.group(), subject.node(), subject.device());
    }

    public Subject subject() {
        return new Subject(namespace, job, group, node, nodeName, device);
    }

    @Override
    public List<?> identity() {
        return Arrays.asList(rule, namespace, job, group, node, device);
    }
}
