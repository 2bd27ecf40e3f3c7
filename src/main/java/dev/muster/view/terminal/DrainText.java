package dev.muster.view.terminal;

import dev.muster.rules.SummaryText;
import dev.muster.view.drain.DrainAnswer;
import dev.muster.view.drain.GroupImpact;
import dev.muster.view.read.Freshness;
import dev.muster.view.terminal.Text.Tone;
import java.util.List;
import java.util.Objects;

/** Prints the answer of a drain check. */
public final class DrainText {
    private static final int MOST_REASONS = 10;

    private DrainText() {}

    public static void print(Screen screen, DrainAnswer answer) {
        String nodes = SummaryText.list(answer.nodes()) + (answer.nodes().size() > 1 ? " together" : "");
        switch (answer.verdict()) {
            case SAFE -> screen.line(Tone.GOOD.of("SAFE"), " to drain " + nodes + ".");
            case UNSAFE -> screen.line(Tone.BAD.of("UNSAFE"), " to drain " + nodes + ".");
            case UNKNOWN -> screen.line(Tone.BAD.of("UNKNOWN"), " whether it is safe to drain " + nodes + ".");
        }
        answer.reasons().stream().limit(MOST_REASONS).forEach(reason -> screen.line("  - ", reason));
        if (answer.reasons().size() > MOST_REASONS) {
            screen.line("  - and " + (answer.reasons().size() - MOST_REASONS) + " more; --json lists them");
        }
        answer.freshness().forEach(screen::freshness);
        if (answer.verdict() != DrainAnswer.Verdict.UNKNOWN
                && !answer.freshness().values().stream().allMatch(Freshness::live)) {
            screen.line(Tone.WARNING.of("With --allow-stale this answer is about that time, not about now."));
        }
        if (!answer.draining().isEmpty()) {
            screen.line("Counted as already draining: ", SummaryText.list(answer.draining()), ".");
        }
        if (!answer.batch().isEmpty()) {
            screen.line("Batch work there may be interrupted: ", SummaryText.list(answer.batch()), ".");
        }
        groups(screen, "Over budget after the drain", answer.blocking());
        groups(screen, "Within budget", answer.passing());
    }

    private static void groups(Screen screen, String title, List<GroupImpact> groups) {
        screen.table(
                title,
                "JOB|GROUP|DESIRED|AVAILABLE|UNAVAILABLE|BUDGET|BECAUSE",
                groups,
                group -> List.of(
                        group.title(),
                        group.group(),
                        group.desired(),
                        group.available() + " -> " + group.availableAfter(),
                        (group.blocks() ? Tone.BAD : Tone.PLAIN)
                                .of(group.unavailable() + " -> " + group.unavailableAfter()),
                        Objects.toString(group.maxUnavailable(), "no limit"),
                        group.onNodes() + " here"
                                + (group.onDraining() > 0 ? ", " + group.onDraining() + " on draining nodes" : "")
                                + (group.reserved() > 0 ? ", " + group.reserved() + " reserved" : "")));
    }
}
