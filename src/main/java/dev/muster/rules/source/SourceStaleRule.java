package dev.muster.rules.source;

import static java.util.Objects.requireNonNullElse;

import dev.muster.input.update.SourceStatus;
import dev.muster.rules.RuleContext;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.SummaryText;
import dev.muster.rules.Verdict;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.rules.ViolationRule;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The {@code source-stale} rule: a live source has not been heard for {@code for}, by the wall clock. */
public final class SourceStaleRule extends ViolationRule {
    public SourceStaleRule() {
        super(Rule.SOURCE_STALE, RuleSettings.paging(Duration.ofSeconds(90)));
    }

    /** With {@code for: 0s} it would fire between any two messages. */
    @Override
    public boolean canFireAtOnce() {
        return false;
    }

    /**
     * The episode after this instant.
     *
     * @param started when this run of Muster began
     * @param heard when the quietest source was last heard
     */
    static @Nullable Episode judge(
            ViolationLifecycle lifecycle,
            @Nullable Episode before,
            long started,
            @Nullable Long heard,
            @Nullable SourceStatus quietest,
            RuleContext context) {
        // Count the silence from this run's start, so that Muster's own downtime is excluded. An open episode keeps its
        // start.
        long floor = before == null ? started : before.since();
        long since = Math.max(floor, requireNonNullElse(heard, floor));
        boolean silent = context.now() - since >= lifecycle.settings().hold().toMillis();
        Episode episode = before == null && silent ? new Episode(since, null, null, context.now()) : before;
        return lifecycle.judge(episode, Verdict.of(silent, () -> finding(quietest, since)), context);
    }

    private static Finding finding(@Nullable SourceStatus quietest, long since) {
        String who = quietest == null ? "the source" : quietest.source();
        String why = quietest == null || quietest.problem() == null ? "" : ": " + quietest.problem();
        return Finding.of("Nothing has been heard from %s since %s, so Muster's other answers are out of date%s."
                        .formatted(who, SummaryText.time(since), why))
                .build();
    }
}
