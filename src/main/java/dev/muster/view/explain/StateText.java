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

    /** What it means that a rule's condition is false. */
    static String quiet(Rule rule) {
        return switch (rule) {
            case AVAILABILITY -> "No more instances are missing than the budget allows.";
            case DEGRADED -> "No instance is missing.";
            case SYSTEM_OUTAGE -> "No node fits the job, so it is missed nowhere.";
            case COVERAGE -> "The job is not missing where it is expected.";
            case CRASH_LOOP -> "No instance has crashed often enough.";
            case PENDING -> "None of its work waits for a node or for its first start.";
            case BATCH_FAILED -> "No failure stands.";
            case ROLLOUT -> "No update has failed, or has taken too long.";
            case OVERDUE -> "No launch and no success is overdue.";
            case REQUIRED -> "The job is not stopped, removed or scaled to 0.";
            case CHECKS_UNKNOWN -> "Every check result that Muster polls can be fetched.";
            case NODE_DOWN -> "The node is not down, and does not keep going down.";
            case NODE_UNHEALTHY -> "No driver is unhealthy or gone, or the node is not ready.";
            case DEVICE_UNHEALTHY -> "No device is reported unhealthy.";
            case SOURCE_STALE, SOURCE_AT_RISK -> "The sources are well.";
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
                ? "A planned shutdown, or its start,"
                : row.excuse() == Excuse.Kind.UPDATE ? "A rolling update" : "The grace period of a start";
        return excuse + " excuses it "
                + (row.excuseEnds() == null ? "for good" : "until " + when(row.excuseEnds(), now)) + ".";
    }

    private static String forecast(RuleStateRow row, Instant now) {
        if (row.firesAt() != null) {
            return "If nothing changes, it fires at " + when(row.firesAt(), now) + ".";
        }
        return row.rule() == Rule.DEGRADED
                ? "If nothing changes, it does not fire, since availability does."
                : "If nothing changes, it does not fire.";
    }

    private static String when(Instant time, Instant now) {
        return SummaryText.time(time)
                + (time.isAfter(now) ? " (in " + SummaryText.age(Duration.between(now, time)) + ")" : "");
    }
}
