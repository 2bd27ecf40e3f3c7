package dev.muster.rules;

import dev.muster.state.Mark;
import dev.muster.state.RunTally;
import org.jspecify.annotations.Nullable;

/** A job's runs as Armada counts them. */
public final class RunHistory {
    /**
     * One run.
     *
     * @param attempted whether it spent retry budget, which a running or successful run does not
     */
    public record Run(Mark mark, boolean returned, boolean attempted) {}

    /** Which of two runs with one creation time is the latest. */
    public enum Ties {
        /** As in Armada. */
        LAST_WRITTEN,
        /** As in the job, whose rows must not depend on the order of arrival. */
        GREATEST_ID
    }

    private RunHistory() {}

    /** Stores a run, in place of an earlier copy of it if there is one. */
    public static RunTally put(RunTally tally, @Nullable Run replaced, Run run, Ties ties) {
        RunTally counted = count(replaced == null ? tally : count(tally, replaced, -1), run, 1);
        Mark latest = tally.latest();
        boolean takesOver = latest == null
                || (ties == Ties.LAST_WRITTEN
                        ? !run.mark().time().isBefore(latest.time())
                        : Rankings.ORDER.compare(run.mark(), latest) >= 0);
        return takesOver ? withLatest(counted, run.mark()) : counted;
    }

    /** Takes a run out of the counts. If it was the latest, the caller has to name the new one. */
    public static RunTally remove(RunTally tally, Run run) {
        return count(tally, run, -1);
    }

    public static RunTally withLatest(RunTally tally, @Nullable Mark latest) {
        return new RunTally(tally.runs(), tally.attempts(), tally.returned(), latest);
    }

    private static RunTally count(RunTally tally, Run run, int sign) {
        return new RunTally(
                tally.runs() + sign,
                tally.attempts() + sign * Counts.one(run.attempted()),
                tally.returned() + sign * Counts.one(run.returned()),
                tally.latest());
    }
}
