package dev.muster.rules;

import static java.util.Objects.requireNonNull;

import dev.muster.state.TimedId;
import dev.muster.state.job.RunTally;
import java.time.Instant;
import java.util.Comparator;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job's runs as Armada counts them. */
public final class RunHistory {
    /**
     * Of two runs with one creation time, Armada takes the one that it wrote last. Here that is the one with the later
     * report, so that the answer does not depend on the order of arrival.
     */
    public static final Comparator<Run> ORDER = Comparator.<Run, Instant>comparing(
                    run -> run.mark().time())
            .thenComparing(Run::reported)
            .thenComparing(Run::mark, Rankings.ORDER);

    /**
     * One run.
     *
     * @param mark its id and creation time
     * @param reported the time of its newest report
     * @param attempted whether it spent retry budget, which a running or successful run does not
     */
    public record Run(TimedId mark, Instant reported, boolean returned, boolean attempted) {}

    private RunHistory() {}

    /**
     * Follows the addition, change or removal of one run.
     *
     * @param all the runs after the change; asked for only if the latest one has left or moved back
     */
    public static RunTally change(
            RunTally tally, @Nullable Run before, @Nullable Run after, Supplier<Stream<Run>> all) {
        Run latest = latest(tally);
        if (after != null && (latest == null || ORDER.compare(after, latest) >= 0)) {
            latest = after;
        } else if (before != null && before.mark().equals(tally.latest())) {
            latest = all.get().max(ORDER).orElse(null);
        }
        return new RunTally(
                tally.runs() + difference(before, after, run -> true),
                tally.attempts() + difference(before, after, Run::attempted),
                tally.returned() + difference(before, after, Run::returned),
                latest == null ? null : latest.mark(),
                latest == null ? null : latest.reported());
    }

    /** As much of the latest run as ranks it. */
    private static @Nullable Run latest(RunTally tally) {
        TimedId mark = tally.latest();
        return mark == null ? null : new Run(mark, requireNonNull(tally.latestReported()), false, false);
    }

    private static int difference(@Nullable Run before, @Nullable Run after, Predicate<Run> counts) {
        return Counts.one(after != null && counts.test(after)) - Counts.one(before != null && counts.test(before));
    }
}
