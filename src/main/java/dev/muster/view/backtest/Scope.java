package dev.muster.view.backtest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.log.read.Period;
import dev.muster.log.row.ViolationRow;
import dev.muster.rules.Policy;
import dev.muster.rules.RuleSettings;
import dev.muster.state.cluster.JobId;
import dev.muster.state.violation.Rule;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The time that a backtest is about, and the parts of it that it cannot judge.
 *
 * @param since as it was asked for
 * @param settled an episode that began before this may depend on what the journal lacks
 * @param launchesSeen the same for {@code overdue}, by periodic job: it looks back over two launches, however rare
 */
public record Scope(
        Instant since, Instant until, Instant settled, Map<JobId, Instant> launchesSeen, List<Unjudged> unjudged) {
    /** They run on the wall clock, which a replay does not have. */
    public static final Set<Rule> LIVE_ONLY = Set.of(Rule.SOURCE_STALE, Rule.SOURCE_AT_RISK);

    /** A stretch of the period, and why it is not judged, as a clause for people. */
    public record Unjudged(Instant from, Instant until, String why) {}

    /** A period of which all can be judged. */
    public static Scope of(Instant since, Instant until) {
        return new Scope(since, until, Instant.EPOCH, Map.of(), List.of());
    }

    /**
     * How long a replay that starts from a snapshot takes to know what the real run did: the longest excuse, and the
     * longest time for which a rule counts events.
     */
    public static Duration warmUp(Policy policy) {
        return Stream.concat(
                        Stream.of(policy.rules()), policy.overrides().stream().map(each -> each.rules()))
                .flatMap(rules -> rules.values().stream())
                .flatMap(Scope::memories)
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    private static Stream<Duration> memories(RuleSettings rule) {
        return Stream.of(
                rule.grace(),
                rule.updateGrace(),
                rule.outageGrace(),
                rule.within(),
                requireNonNullElse(rule.shutdownGrace(), Duration.ZERO));
    }

    /** Notes that the time before some instant cannot be judged. */
    public Scope from(Instant start, String why) {
        return start.isAfter(settled)
                ? new Scope(since, until, start, launchesSeen, unjudged).without(settled, start, why)
                : this;
    }

    Scope withLaunchesSeen(Map<JobId, Instant> byJob) {
        return new Scope(since, until, settled, byJob, unjudged);
    }

    /** Notes a stretch in which neither run could see. Its episodes are still compared, since both have the same. */
    public Scope without(Instant from, @Nullable Instant to, String why) {
        List<Unjudged> more = new ArrayList<>(unjudged);
        new Period(since, until)
                .between(from, to == null ? until : to)
                .ifPresent(part -> more.add(new Unjudged(part.since(), part.until(), why)));
        return new Scope(since, until, settled, launchesSeen, more);
    }

    /** Why the newest part that is not judged is not. */
    String lastReason() {
        return unjudged.isEmpty()
                ? "it has no line"
                : unjudged.get(unjudged.size() - 1).why();
    }

    boolean compares(ViolationRow episode) {
        return episode.rule() != null
                && !LIVE_ONLY.contains(episode.rule())
                && !episode.firedAt().isAfter(until);
    }

    /** Whether it fired in the period. */
    boolean saw(ViolationRow episode) {
        return !episode.firedAt().isBefore(since);
    }

    /** Whether it fired in the part of the period that can be judged, or its condition still held there. */
    boolean reaches(ViolationRow episode) {
        Instant start = since.isAfter(settled) ? since : settled;
        return !episode.firedAt().isBefore(start)
                || episode.until() == null
                || episode.until().isAfter(start);
    }

    /** Whether the journal has all that led to a real episode, so that a replay under the same settings repeats it. */
    boolean explains(ViolationRow real) {
        Instant from = real.rule() == Rule.OVERDUE
                ? launchesSeen.getOrDefault(
                        new JobId(requireNonNull(real.namespace()), requireNonNull(real.job())), settled)
                : settled;
        return !real.since().isBefore(from) && !real.since().isBefore(settled);
    }

    /**
     * Whether a replayed episode is true. What a replay from a snapshot lacks at first are excuses, so its episodes can
     * be believed if they outlast those.
     */
    boolean confirms(ViolationRow replayed) {
        return !replayed.since().isBefore(settled)
                || replayed.until() == null
                || replayed.until().isAfter(settled);
    }
}
