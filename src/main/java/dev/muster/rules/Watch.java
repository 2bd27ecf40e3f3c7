package dev.muster.rules;

import static java.util.Objects.requireNonNullElse;

import dev.muster.model.ViolationRow;
import dev.muster.state.Episode;
import dev.muster.state.Finding;
import dev.muster.state.Rule;
import dev.muster.state.Subject;
import dev.muster.state.Violation;
import dev.muster.state.ViolationBuilder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One rule on one subject, and the life cycle that all rules share.
 *
 * <pre>
 * none    -> waiting   the condition turns true
 * waiting -> firing    it is true, `for` or more after it turned true
 * waiting -> none      it has stayed false for `clearAfter`, or the subject ends; nothing is reported
 * firing  -> none      the same, reported as resolved
 * </pre>
 */
public record Watch(Rule rule, Subject subject, RuleSettings settings) {

    public static Watch of(Policy policy, Rule rule, Subject subject) {
        return new Watch(rule, subject, policy.settings(rule, subject));
    }

    /** The episode after this instant. The finding is asked for only if it fires now. */
    public @Nullable Episode judge(@Nullable Episode episode, boolean condition, Supplier<Finding> finding, Moment at) {
        if (!settings.enabled()) {
            return end(episode, at);
        }
        long now = at.now();
        if (condition) {
            long since = episode == null ? now : episode.since();
            Violation fired = episode == null ? null : episode.fired();
            long ripe = since + settings.hold().toMillis();
            if (fired == null && now >= ripe) {
                fired = ViolationBuilder.builder()
                        .rule(rule)
                        .subject(subject)
                        .severity(settings.severity())
                        .labels(settings.labels())
                        .finding(finding.get())
                        .since(since)
                        .firedAt(now)
                        .build();
                at.report(fired);
            }
            return new Episode(since, null, fired, fired == null ? ripe : Moment.NEVER);
        }
        if (episode == null) {
            return null;
        }
        long falseSince = requireNonNullElse(episode.falseSince(), now);
        Episode clearing = new Episode(
                episode.since(),
                falseSince,
                episode.fired(),
                falseSince + settings.clearAfter().toMillis());
        return now >= clearing.due() ? end(clearing, at) : clearing;
    }

    /** Ends an episode at once, and gives what is left of it: nothing. */
    public static @Nullable Episode end(@Nullable Episode episode, Moment at) {
        if (episode != null && episode.fired() != null) {
            at.report(ViolationBuilder.builder(episode.fired())
                    .until(requireNonNullElse(episode.falseSince(), at.now()))
                    .resolvedAt(at.now())
                    .build());
        }
        return null;
    }

    /** States the row of a firing episode again. */
    public static void restate(@Nullable Episode episode, Moment at) {
        if (episode != null && episode.fired() != null) {
            at.put(ViolationRow.of(episode.fired()));
        }
    }

    public static long due(@Nullable Episode episode) {
        return episode == null ? Moment.NEVER : episode.due();
    }

    /** The earlier of a deadline and a time, leaving out a time that has come. */
    public static long sooner(long deadline, long time, Moment at) {
        return time > at.now() ? Math.min(deadline, time) : deadline;
    }
}
