package dev.muster.runtime;

import static java.util.Objects.requireNonNull;

import dev.muster.log.row.RuleStateRow;
import dev.muster.log.row.StreamName;
import dev.muster.rules.Policy;
import dev.muster.rules.RuleContext;
import dev.muster.state.runtime.FindingSchedule;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.RuleState;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes one key's rows of {@code rule-states}, and throttles their findings.
 *
 * <p>A finding may scan a whole job, so it is rendered only at the multiples of a period in clock time. A change has the
 * key settled again at the next of those. They depend on no earlier judgement, so a restore, which judges every key once
 * more, shifts no record. The rows wait for {@link #write}, so a state that comes and goes within a mini-batch costs none.
 */
public final class RuleStateEmitter {

    private static final long PERIOD_MILLIS = 30_000;

    /** For a row that has no finding yet. It divides the other. */
    private static final long FIRST_PERIOD_MILLIS = 10_000;

    /** A multiple of neither period. */
    private static final long NO_SLOT = 1;

    /** @param episode null to remove the row */
    private record Change(@Nullable Episode episode, long clock) {}

    private final FindingSchedule schedule;

    /** By the identity of their row. */
    private final Map<List<?>, Change> dirty = new LinkedHashMap<>();

    /** The time that decides what the present judgement renders. */
    private long slot = NO_SLOT;

    public RuleStateEmitter(FindingSchedule schedule) {
        this.schedule = schedule;
    }

    boolean renders(boolean first) {
        return slot % period(first) == 0;
    }

    void defer(boolean first, long now) {
        schedule.due = Math.min(schedule.due, (now / period(first) + 1) * period(first));
    }

    private static long period(boolean first) {
        return first ? FIRST_PERIOD_MILLIS : PERIOD_MILLIS;
    }

    /** Runs a judgement, which renders the findings that are due. */
    public void judge(long now, Runnable judgement) {
        run(Math.min(now, schedule.due), judgement);
    }

    /** Runs a judgement that renders all findings, due or not. */
    void render(Runnable judgement) {
        schedule.due = RuleContext.NEVER;
        run(PERIOD_MILLIS, judgement);
    }

    private void run(long time, Runnable judgement) {
        if (schedule.due == time) {
            schedule.due = RuleContext.NEVER;
        }
        slot = time;
        judgement.run();
        slot = NO_SLOT;
    }

    void show(Episode episode, long now) {
        dirty.merge(
                identity(requireNonNull(episode.state())),
                new Change(episode, now),
                (earlier, later) -> episode.equals(earlier.episode()) ? earlier : later);
    }

    void hide(RuleState state, long now) {
        dirty.put(identity(state), new Change(null, now));
    }

    private static List<?> identity(RuleState state) {
        return RuleStateRow.identity(state.rule(), state.subject());
    }

    /** Emits the rows that have changed, each dated at its last change. */
    void write(RowEmitter rows, Policy policy) {
        if (dirty.isEmpty()) {
            return;
        }
        boolean written = policy.writes(StreamName.RULE_STATES);
        dirty.forEach((identity, change) -> {
            if (change.episode() != null && written) {
                rows.put(RuleStateRow.of(change.episode()), change.clock(), RuleContext.NEVER);
            }
        });
        // Last, since a removal raises the seq of new rows, which must not depend on the order of the changes.
        dirty.forEach((identity, change) -> {
            if (change.episode() == null || !written) {
                rows.remove(StreamName.RULE_STATES, identity, change.clock());
            }
        });
        dirty.clear();
    }
}
