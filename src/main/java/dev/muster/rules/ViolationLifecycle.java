package dev.muster.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.log.row.ViolationRow;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Excuse;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.RuleState;
import dev.muster.state.violation.Subject;
import dev.muster.state.violation.Violation;
import dev.muster.state.violation.ViolationBuilder;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One rule on one subject, and the life cycle that all rules share.
 *
 * <pre>
 * none    -> excused   the condition is false only because of an excuse; back to none if it is not needed any more
 * none    -> waiting   the condition turns true; from excused too
 * waiting -> firing    it is true, `for` or more after it turned true
 * waiting -> none      it has stayed false for `clearAfter`, or the subject ends; nothing is reported
 * firing  -> none      the same, reported as resolved
 * </pre>
 *
 * <p>In each state but none it has a row in {@code rule-states}.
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
        Episode begun = begun(episode);
        Episode next = verdict.holds() ? hold(begun, verdict, context) : clear(begun, context);
        if (next == null && verdict.excuse() == null) {
            hide(episode, context);
            return null;
        }
        return publish(episode, requireNonNullElse(next, Episode.AHEAD), verdict, context);
    }

    private Episode hold(@Nullable Episode episode, Verdict verdict, RuleContext context) {
        long now = context.now();
        long since = episode == null ? now : episode.since();
        Violation fired = episode == null ? null : episode.fired();
        long firesAt = verdict.mayFire() ? since + settings.hold().toMillis() : RuleContext.NEVER;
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
        }
        return new Episode(since, null, fired, fired == null ? firesAt : RuleContext.NEVER);
    }

    private @Nullable Episode clear(@Nullable Episode episode, RuleContext context) {
        if (episode == null) {
            return null;
        }
        long falseSince = requireNonNullElse(episode.falseSince(), context.now());
        long clearsAt = falseSince + settings.clearAfter().toMillis();
        if (context.now() >= clearsAt) {
            resolve(episode, context);
            return null;
        }
        return new Episode(episode.since(), falseSince, episode.fired(), clearsAt);
    }

    /** Gives the episode its present state, and tells {@code rule-states} and the alerts what has changed. */
    private Episode publish(@Nullable Episode before, Episode next, Verdict verdict, RuleContext context) {
        RuleState known = before == null ? null : before.state();
        Violation fired = next.fired();
        Finding finding = known == null ? null : known.finding();
        boolean justFired = fired != null && !firing(before);
        if (fired != null && (justFired || finding == null)) {
            finding = fired.finding();
        }
        if (verdict.notable() && !justFired) {
            if (context.rendersFinding(finding == null)) {
                finding = verdict.finding().get();
            } else {
                context.deferFinding(finding == null);
            }
        }
        RuleState state = new RuleState(
                rule, fired == null ? subject : fired.subject(), verdict.excuse(), forecast(next, verdict), finding);
        if (known != null && !known.subject().equals(state.subject())) {
            context.hide(known);
        }
        Episode after = next.with(state);
        if (!after.equals(before)) {
            context.show(after);
        }
        if (before != null
                && before.fired() != null
                && fired != null
                && !alert(after).equals(alert(before))) {
            context.alert(alert(after));
        }
        return after;
    }

    /** When the episode, or the one after it, will fire if nothing changes. */
    private long forecast(Episode episode, Verdict verdict) {
        Excuse excuse = verdict.excuse();
        long holdsFrom = excuse != null ? excuse.ends() : verdict.holds() ? episode.since() : RuleContext.NEVER;
        boolean goesOn = !episode.ahead() && !clears(episode, excuse);
        if (holdsFrom == RuleContext.NEVER || (goesOn && episode.fired() != null)) {
            return RuleContext.NEVER;
        }
        long waited = (goesOn ? episode.since() : holdsFrom) + settings.hold().toMillis();
        long firesAt = Math.max(Math.max(holdsFrom, waited), verdict.firesFrom());
        return firesAt < verdict.firesBefore() ? firesAt : RuleContext.NEVER;
    }

    /** Whether the episode will end if nothing changes: its condition is false, and not back before it clears. */
    static boolean clears(Episode episode, @Nullable Excuse excuse) {
        return episode.falseSince() != null && (excuse == null || excuse.ends() > episode.due());
    }

    /** A firing episode as the alerts are told it. */
    private static Violation alert(Episode episode) {
        Violation fired = requireNonNull(episode.fired());
        Finding present = episode.state() == null ? null : episode.state().finding();
        return ViolationBuilder.builder(fired)
                .until(episode.falseSince())
                .present(fired.finding().equals(present) ? null : present)
                .build();
    }

    /** Updates this rule's entry in a subject's episodes, and returns when to evaluate it next. */
    public long judgeIn(Map<Rule, Episode> episodes, Verdict verdict, RuleContext context) {
        Episode next = episodes.compute(rule, (unused, episode) -> judge(episode, verdict, context));
        return Math.min(due(next), verdict.nextChange());
    }

    /** Ends an episode at once, and reports it resolved if it had fired. Returns null for the caller to store. */
    public static @Nullable Episode end(@Nullable Episode episode, RuleContext context) {
        resolve(episode, context);
        hide(episode, context);
        return null;
    }

    private static void resolve(@Nullable Episode episode, RuleContext context) {
        if (episode != null && episode.fired() != null) {
            context.report(ViolationBuilder.builder(alert(episode))
                    .until(requireNonNullElse(episode.falseSince(), context.now()))
                    .resolvedAt(context.now())
                    .build());
        }
    }

    private static void hide(@Nullable Episode episode, RuleContext context) {
        if (episode != null && episode.state() != null) {
            context.hide(episode.state());
        }
    }

    /** Emits the rows of an episode again, in case the output has lost them. */
    public static void restate(@Nullable Episode episode, RuleContext context) {
        if (episode != null && episode.fired() != null) {
            context.put(ViolationRow.of(episode.fired()));
        }
        if (episode != null && episode.state() != null) {
            context.show(episode);
        }
    }

    /** The episode if its condition has turned true, and null if that is only excused. */
    public static @Nullable Episode begun(@Nullable Episode episode) {
        return episode == null || episode.ahead() ? null : episode;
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
        return episode == null || episode.ahead() ? shortfallSince : Math.min(episode.since(), shortfallSince);
    }
}
