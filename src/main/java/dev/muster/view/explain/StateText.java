package dev.muster.view.explain;

import static java.util.Objects.requireNonNull;

import dev.muster.log.row.RuleStateRow;
import dev.muster.rules.SummaryText;
import dev.muster.state.violation.Excuse;
import dev.muster.state.violation.Rule;
import java.time.Duration;
import java.time.Instant;

/** Puts a rule's state and what will follow into sentences. */
final class StateText {

    private StateText() {}

    /** @param now the time of the data */
    static String of(RuleStateRow row, Instant now) {
        return switch (row.state()) {
            case EXCUSED -> excuse(row, now) + " " + forecast(row, now);
            case WAITING ->
                row.until() == null
                        ? "Its condition has held since " + SummaryText.time(requireNonNull(row.since())) + ". "
                                + forecast(row, now)
                        : "Its condition ended at %s, before it fired. If it is back by %s, the wait goes on."
                                .formatted(SummaryText.time(row.until()), when(requireNonNull(row.clearsAt()), now));
            case FIRING -> fired(row) + recovery(row, now);
        };
    }

    static String fired(RuleStateRow row) {
        return "It fired at " + SummaryText.time(requireNonNull(row.firedAt())) + ".";
    }

    private static String recovery(RuleStateRow row, Instant now) {
        if (row.until() == null || row.clearsAt() == null) {
            return "";
        }
        if (row.excuseEnds() != null && !row.excuseEnds().isAfter(row.clearsAt())) {
            return " " + excuse(row, now) + " That is too short to resolve it.";
        }
        return " Its condition ended at %s, so it resolves at %s."
                        .formatted(SummaryText.time(row.until()), when(row.clearsAt(), now))
                + (row.excuse() == null ? "" : " " + excuse(row, now));
    }

    private static String excuse(RuleStateRow row, Instant now) {
        String excuse = row.rule() == Rule.NODE_DOWN
                ? "A planned shutdown"
                : row.excuse() == Excuse.Kind.UPDATE ? "A rolling update" : "The grace period of a start";
        return excuse + " excuses it "
                + (row.excuseEnds() == null ? "for good" : "until " + when(row.excuseEnds(), now)) + ".";
    }

    private static String forecast(RuleStateRow row, Instant now) {
        if (row.firesAt() != null) {
            return "If nothing changes, it fires at " + when(row.firesAt(), now) + ".";
        }
        return row.rule() == Rule.DEGRADED
                ? "If nothing changes, availability fires in its place."
                : "If nothing changes, it does not fire.";
    }

    private static String when(Instant time, Instant now) {
        return SummaryText.time(time)
                + (time.isAfter(now) ? " (in " + SummaryText.age(Duration.between(now, time)) + ")" : "");
    }
}
