package dev.muster.rules.source;

import static java.util.Objects.requireNonNullElse;

import dev.muster.input.update.Trust;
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

/** The {@code source-stale} rule: alerts have been withheld, or the clock held, for {@code for} on the wall clock. */
public final class SourceStaleRule extends ViolationRule {
    public SourceStaleRule() {
        super(Rule.SOURCE_STALE, RuleSettings.paging(Duration.ofSeconds(90)).silence(Duration.ofHours(1)), "silence");
    }

    /** With {@code for: 0s} it would fire between any two messages. */
    @Override
    public boolean canFireAtOnce() {
        return false;
    }

    /** The episode after this instant. One that a restart interrupts holds until violations are current again. */
    static @Nullable Episode judge(
            ViolationLifecycle lifecycle, @Nullable Episode before, Trust trust, RuleContext context) {
        boolean holds = trust.blind() || (holds(before) && trust.currentAt() == null);
        Episode episode = before == null && holds ? new Episode(trust.blindSince(), null, null, context.now()) : before;
        return lifecycle.judge(episode, Verdict.of(holds, () -> finding(trust)), context);
    }

    static boolean holds(@Nullable Episode episode) {
        return episode != null && episode.falseSince() == null;
    }

    private static Finding finding(Trust trust) {
        return Finding.of(
                        "Muster has had no current data from %s since %s, so new alerts are withheld and its other answers are out of date: %s."
                                .formatted(
                                        requireNonNullElse(trust.source(), "its sources"),
                                        SummaryText.time(trust.withheldSince()),
                                        trust.cause()))
                .build();
    }
}
