package dev.muster.view.backtest;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.row.ViolationRow;
import dev.muster.rules.Policy;
import dev.muster.rules.RuleSettings;
import dev.muster.state.violation.Rule;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The time that a backtest is about, and the parts of it that it cannot judge.
 *
 * @param since as it was asked for
 * @param settled an episode that began before this may depend on what the journal lacks
 */
public record Period(Instant since, Instant until, Instant settled, List<Unjudged> unjudged) {
    /** They run on the wall clock, which a replay does not have. */
    public static final Set<Rule> LIVE_ONLY = Set.of(Rule.SOURCE_STALE, Rule.SOURCE_AT_RISK);

    /** A stretch of the period, and why it is not judged, as a clause for people. */
    public record Unjudged(Instant from, Instant until, String why) {}

    /**
     * How long a replay that starts from a snapshot takes to know what the real run did: the longest excuse, and the
     * longest time for which a rule counts events.
     */
    public static Duration warmUp(Policy policy) {
        return Stream.concat(
                        Stream.of(policy.rules()), policy.overrides().stream().map(each -> each.rules()))
                .flatMap(rules -> rules.values().stream())
                .flatMap(Period::memories)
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
    public Period from(Instant start, String why) {
        return start.isAfter(settled) ? new Period(since, until, start, unjudged).without(settled, start, why) : this;
    }

    /** Notes a stretch in which neither run could see. Its episodes are still compared, since both have the same. */
    public Period without(Instant from, @Nullable Instant to, String why) {
        Instant start = from.isAfter(since) ? from : since;
        Instant end = to == null || to.isAfter(until) ? until : to;
        List<Unjudged> more = new ArrayList<>(unjudged);
        if (start.isBefore(end)) {
            more.add(new Unjudged(start, end, why));
        }
        return new Period(since, until, settled, more);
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

    /** Whether an episode counts, given its real and its replayed form, as far as it has them. */
    boolean judges(List<ViolationRow> forms) {
        return forms.stream().anyMatch(form -> !form.firedAt().isBefore(since))
                && forms.stream().noneMatch(form -> form.since().isBefore(settled));
    }
}
