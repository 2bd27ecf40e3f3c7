package dev.muster.rules.parent;

import dev.muster.cron.Launches;
import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.SummaryText;
import dev.muster.rules.Verdict;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.state.TimedId;
import dev.muster.state.cluster.Outcome;
import dev.muster.state.cluster.Schedule;
import dev.muster.state.parent.Child;
import dev.muster.state.parent.ParentEvent;
import dev.muster.state.parent.ParentTally;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The {@code overdue} rule: a scheduled launch brought no child while none ran, or two launches have passed since the
 * last success. With {@code within}, the second test is that nothing has succeeded for that long.
 */
public final class OverdueRule extends ParentRule {
    /** A child appears a moment after its launch, and the scheduler's clock may differ from Muster's by as much. */
    private static final long SLACK_MILLIS = 60_000;

    public OverdueRule() {
        super(Rule.OVERDUE, RuleSettings.waiting(Duration.ofMinutes(10)), "within");
    }

    /** Stores the parent's schedule. After a change, only later launches are expected. */
    static void follow(ParentTally tally, @Nullable Schedule reported, long now) {
        Schedule schedule = reported != null && reported.enabled() ? reported : null;
        tally.scheduleDisabled = reported != null && !reported.enabled();
        if (!Objects.equals(schedule, tally.schedule)) {
            tally.schedule = schedule;
            tally.watchedSince = now;
        }
    }

    /**
     * Suspends or resumes the rule. After lost updates it restarts from now, unless it already fires: that episode was
     * based on complete data.
     */
    static void follow(ParentTally tally, ParentEvent.Watch watch, RuleContext context) {
        tally.unwatched = watch == ParentEvent.Watch.SUSPENDED;
        Episode episode = tally.episodes.get(Rule.OVERDUE);
        if (watch == ParentEvent.Watch.RESTARTED && (episode == null || episode.fired() == null)) {
            ViolationLifecycle.end(tally.episodes.remove(Rule.OVERDUE), context);
            tally.watchedSince = context.now();
        }
    }

    /** Advances {@code lastChild} when a child appears, runs or ends. */
    static void follow(ParentTally tally, @Nullable Child before, @Nullable Child after, long now) {
        if (before == null && after != null && after.created() != null) {
            tally.lastChild = Math.max(tally.lastChild, Math.min(after.created().toEpochMilli(), now + SLACK_MILLIS));
        }
        if (before == null || before.outcome() == null) {
            Instant ended = after == null ? null : after.ended();
            tally.lastChild = Math.max(tally.lastChild, ended == null ? now : Math.min(now, ended.toEpochMilli()));
        }
    }

    @Override
    long judge(ParentTally tally, Policy policy, RuleContext context) {
        Schedule schedule = tally.schedule;
        if (schedule == null) {
            tally.overdueSince = null;
            tally.unwatched = false;
            ViolationLifecycle.end(tally.episodes.remove(name()), context);
            return RuleContext.NEVER;
        }
        if (tally.unwatched) {
            return RuleContext.NEVER;
        }
        ViolationLifecycle lifecycle = lifecycle(name(), tally, policy);
        Launches launches = Launches.of(schedule);
        long missed = tally.pending + tally.running > 0
                ? RuleContext.NEVER
                : launches.after(Math.max(tally.watchedSince, tally.lastChild));
        long successDue = successDue(tally, launches, lifecycle.settings().within());
        long since = Math.min(missed, successDue);

        // Wait a little after each launch. Otherwise the condition is true until the child appears, and with frequent
        // launches it never stays false for clearAfter. A short `for` shortens only the wait for a success.
        long successSlack = Math.min(SLACK_MILLIS, lifecycle.settings().hold().toMillis());
        long noticed = Math.min(later(missed, SLACK_MILLIS), later(successDue, successSlack));
        boolean overdue = context.now() >= noticed;
        tally.overdueSince = overdue ? since : null;
        if (overdue) {
            tally.episodes.putIfAbsent(
                    name(), new Episode(Math.max(since, context.now() - (noticed - since)), null, null, context.now()));
        }
        long due = lifecycle.judgeIn(
                tally.episodes, Verdict.of(overdue, () -> finding(tally, launches, missed, context.now())), context);
        return ViolationLifecycle.sooner(due, noticed, context);
    }

    private static long later(long time, long millis) {
        return time == RuleContext.NEVER ? time : time + millis;
    }

    private static long successDue(ParentTally tally, Launches launches, Duration within) {
        TimedId success = Outcomes.last(tally, Outcome.SUCCEEDED);
        long from = Math.max(
                tally.watchedSince, success == null ? 0 : success.time().toEpochMilli());
        if (within.isZero()) {
            return launches.after(launches.after(from));
        }
        return from + within.toMillis();
    }

    private static Finding finding(ParentTally tally, Launches launches, long missed, long now) {
        int active = tally.pending + tally.running;
        TimedId success = Outcomes.last(tally, Outcome.SUCCEEDED);
        StringJoiner why = new StringJoiner("; ");
        if (later(missed, SLACK_MILLIS) <= now) {
            why.add((launches.exact() ? "the launch at " : "a launch due by ") + SummaryText.time(missed)
                    + " brought no child");
        }
        why.add(
                success == null
                        ? "no success has been seen since " + SummaryText.time(tally.watchedSince)
                        : "the last success was at " + SummaryText.time(success.time()));
        if (active > 0) {
            why.add(SummaryText.count(active, "run") + " not finished");
        }
        return Finding.of("Periodic job %s is overdue: %s.".formatted(tally.id, why))
                .build();
    }
}
