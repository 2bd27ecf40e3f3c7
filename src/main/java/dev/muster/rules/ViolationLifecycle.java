package dev.muster.rules;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.row.ViolationRow;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import dev.muster.state.violation.Violation;
import dev.muster.state.violation.ViolationBuilder;
import java.util.Map;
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
public record ViolationLifecycle(
        Rule rule,
        Subject subject,
        RuleSettings settings,
        MetaKeys metaKeys,
        Map<String, String> meta,
        @Nullable String parent) {
    /** For a subject that belongs to no job. */
    public static ViolationLifecycle of(Policy policy, Rule rule, Subject subject) {
        return ofJob(policy, rule, subject, Map.of());
    }

    /** The job's meta selects its override, and gives its violations their labels and annotations. */
    public static ViolationLifecycle ofJob(Policy policy, Rule rule, Subject subject, Map<String, String> meta) {
        return new ViolationLifecycle(
                rule, subject, policy.settings(rule, subject, meta), policy.metaKeys(), meta, null);
    }

    /** For a job that another has launched, if that is not null. */
    public ViolationLifecycle childOf(@Nullable String launcher) {
        return new ViolationLifecycle(rule, subject, settings, metaKeys, meta, launcher);
    }

    /** The episode after this instant. */
    public @Nullable Episode judge(@Nullable Episode episode, Verdict verdict, RuleContext context) {
        if (!settings.enabled()) {
            return end(episode, context);
        }
        long now = context.now();
        if (verdict.holds()) {
            long since = episode == null ? now : episode.since();
            Violation fired = episode == null ? null : episode.fired();
            long firesAt = !verdict.mayFire()
                    ? RuleContext.NEVER
                    : since + settings.hold().toMillis();
            if (fired == null && now >= firesAt) {
                fired = ViolationBuilder.builder()
                        .rule(rule)
                        .subject(subject)
                        .severity(settings.severity())
                        .labels(metaKeys.labelsOf(meta, settings.labels()))
                        .annotations(metaKeys.annotationsOf(meta))
                        .finding(verdict.finding().get())
                        .since(since)
                        .firedAt(now)
                        .parent(parent)
                        .build();
                context.report(fired);
            } else if (fired != null && fired.parent() == null && parent != null) {
                fired = ViolationBuilder.builder(fired).parent(parent).build();
                context.alert(fired);
            } else if (fired != null && episode != null && episode.falseSince() != null) {
                context.alert(fired);
            }
            return new Episode(since, null, fired, fired == null ? firesAt : RuleContext.NEVER);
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
        if (now >= clearing.due()) {
            return end(clearing, context);
        }
        if (episode.fired() != null && episode.falseSince() == null) {
            context.alert(ViolationBuilder.builder(episode.fired()).until(now).build());
        }
        return clearing;
    }

    /** Updates this rule's entry in a subject's episodes, and returns when to evaluate it next. */
    public long judgeIn(Map<Rule, Episode> episodes, Verdict verdict, RuleContext context) {
        Episode next = episodes.compute(rule, (unused, episode) -> judge(episode, verdict, context));
        return Math.min(due(next), verdict.nextChange());
    }

    /** Ends an episode at once, and reports it resolved if it had fired. Returns null for the caller to store. */
    public static @Nullable Episode end(@Nullable Episode episode, RuleContext context) {
        if (episode != null && episode.fired() != null) {
            context.report(ViolationBuilder.builder(episode.fired())
                    .until(requireNonNullElse(episode.falseSince(), context.now()))
                    .resolvedAt(context.now())
                    .build());
        }
        return null;
    }

    /** Emits the row of a firing episode again, in case the output has lost it. */
    public static void restate(@Nullable Episode episode, RuleContext context) {
        if (episode != null && episode.fired() != null) {
            context.put(ViolationRow.of(episode.fired()));
        }
    }

    public static boolean firing(@Nullable Episode episode) {
        return episode != null && episode.fired() != null;
    }

    public static long due(@Nullable Episode episode) {
        return episode == null ? RuleContext.NEVER : episode.due();
    }

    /** The earlier of {@code deadline} and {@code time}, ignoring {@code time} unless it is in the future. */
    public static long sooner(long deadline, long time, RuleContext context) {
        return time > context.now() ? Math.min(deadline, time) : deadline;
    }

    /** The start of a shortfall, or that of its episode if that is earlier: a short recovery restarts only the first. */
    public static long downSince(@Nullable Episode episode, long shortfallSince) {
        return episode == null ? shortfallSince : Math.min(episode.since(), shortfallSince);
    }
}
