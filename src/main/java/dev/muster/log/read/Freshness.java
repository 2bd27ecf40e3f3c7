package dev.muster.log.read;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRow;
import dev.muster.log.row.StreamName;
import dev.muster.log.row.UnknownChecks;
import dev.muster.rules.SummaryText;
import dev.muster.state.Labels;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Whether a cluster's rows describe the present.
 *
 * @param ageSeconds the wall clock less {@code asOf}
 * @param text the same for people, as a sentence without its full stop
 */
public record Freshness(
        State state, @Nullable Instant asOf, @Nullable Long ageSeconds, String text) {
    /** Only {@code LIVE} rows say how things are; the others say at most how they were. */
    public enum State {
        LIVE,
        ENDED,
        CATCHING_UP,
        STALE,
        UNKNOWN,
        /** The rows of a past time that was asked for. */
        PAST,
        /** Like {@code PAST}, but without the rows whose changes a replay merged into one record. */
        PARTIAL;

        @Override
        public String toString() {
            return Labels.kebab(this);
        }
    }

    /**
     * Judges a "sources" row by its state and its age. A Muster that dies leaves the state {@code live} behind.
     *
     * @param doubt why the other rows may be incomplete, whatever this one says
     */
    static Freshness judge(@Nullable SourcesRow source, @Nullable String doubt, Instant now, Duration staleAfter) {
        if (source == null) {
            return unknown(requireNonNullElse(doubt, "Muster has not said how fresh this output is"));
        }
        Instant asOf = source.asOf();
        String problem = source.problem() == null ? "" : " (" + source.problem() + ")";
        if (asOf == null && source.state() == SourceState.CATCHING_UP && doubt == null) {
            return new Freshness(
                    State.UNKNOWN,
                    null,
                    null,
                    "Starting: Muster has not finished its first reading of the source" + problem);
        }
        if (asOf == null) {
            return unknown(
                    source.state() == SourceState.ENDED
                            ? "the replay had no updates"
                            : "Muster has not caught up with its source yet" + problem);
        }
        Duration age = Duration.between(asOf, now);
        String dated = "data as of " + SummaryText.time(asOf) + ", " + SummaryText.age(age) + " ago";
        BiFunction<State, String, Freshness> verdict =
                (state, text) -> new Freshness(state, asOf, age.toSeconds(), text);
        if (doubt != null || source.state() == null) {
            String why = requireNonNullElse(doubt, "the source is in a state that this version does not know");
            return verdict.apply(State.UNKNOWN, "Unknown: " + why + "; " + dated);
        }
        return switch (source.state()) {
            case ENDED ->
                verdict.apply(
                        State.ENDED,
                        "Replay, ended at " + SummaryText.time(asOf) + ", " + SummaryText.age(age) + " ago");
            case CATCHING_UP -> verdict.apply(State.CATCHING_UP, "Catching up: " + dated + problem);
            case STALE -> verdict.apply(State.STALE, "Stale: Muster has lost its source" + problem + "; " + dated);
            case LIVE -> {
                if (age.compareTo(staleAfter) > 0) {
                    yield verdict.apply(State.STALE, "Stale: Muster has stopped or fallen behind; " + dated);
                }
                yield age.negated().compareTo(staleAfter) > 0
                        ? verdict.apply(
                                State.UNKNOWN,
                                "Unknown: the data is dated " + SummaryText.age(age.negated()) + " ahead of this clock")
                        : verdict.apply(
                                State.LIVE, "Live: " + dated + doubts(source) + unknownChecks(source.unknownChecks()));
            }
        };
    }

    private static String doubts(SourcesRow source) {
        List<String> incomplete = source.incomplete();
        List<String> quiet = source.quiet();
        return (incomplete == null
                        ? ""
                        : "; updates of " + SummaryText.list(incomplete) + " were lost, so jobs may be missing")
                + (quiet == null
                        ? ""
                        : "; the sender of " + SummaryText.list(quiet) + " is quiet, and sends no heartbeats");
    }

    private static String unknownChecks(@Nullable UnknownChecks unknown) {
        return unknown == null
                ? ""
                : "; the checks of " + SummaryText.count(unknown.tasks(), "task") + " are unknown"
                        + (unknown.problem() == null ? "" : " (" + unknown.problem() + ")");
    }

    /**
     * For a replay that has not reached its end, as when a pipe stays open. It has no {@code asOf} yet, so the state is
     * unknown.
     *
     * @param reached the clock time of its newest record
     */
    static Freshness replaying(@Nullable Instant reached, Instant now) {
        String text = "Replay of a file or pipe, still being read";
        return reached == null
                ? new Freshness(State.UNKNOWN, null, null, text)
                : new Freshness(
                        State.UNKNOWN,
                        reached,
                        Duration.between(reached, now).toSeconds(),
                        text + ", at " + SummaryText.time(reached));
    }

    private static Freshness unknown(String why) {
        return new Freshness(State.UNKNOWN, null, null, "Unknown: " + why);
    }

    /** The data's own time. Ages are measured up to it, so that stale data shows what was true then. */
    public Instant reference() {
        return requireNonNullElseGet(asOf, Instant::now);
    }

    /** Adds a note if the {@code runs} stream is not written. The state is kept, since runs only add detail. */
    public Freshness withRunsOf(Cluster cluster) {
        String omission = cluster.omission(StreamName.RUNS);
        return omission == null ? this : new Freshness(state, asOf, ageSeconds, text + "; " + omission);
    }

    public boolean live() {
        return state == State.LIVE;
    }
}
