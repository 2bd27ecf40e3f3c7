package dev.muster.input.update;

import dev.muster.log.row.SourceState;
import dev.muster.log.row.UnknownChecks;
import org.jspecify.annotations.Nullable;

/**
 * A source's report on itself. A live source sends one at its start, at each change of state and about once a second,
 * also while it is out of contact. A replay sends one before its first update and one after its last.
 *
 * @param source names the source for people, and tells it from the others; it holds no credentials
 * @param lastHeard the wall-clock time (in a replay, the clock time) of the last sign of life, if any
 * @param completeTo the time up to which the data is known to be complete, if that can be behind the watermark
 * @param gaps how often the source has had to repair a loss of updates
 * @param problem why it is out of contact, as a clause for people
 * @param keepsTimes whether updates that it reads late get the clock time at which they happened, not that of arrival
 */
public record SourceStatus(
        String source,
        SourceState state,
        @Nullable Long lastHeard,
        @Nullable Long completeTo,
        long gaps,
        @Nullable String problem,
        boolean keepsTimes,
        @Nullable UnknownChecks unknownChecks) {

    public SourceStatus with(@Nullable UnknownChecks unknown) {
        return new SourceStatus(source, state, lastHeard, completeTo, gaps, problem, keepsTimes, unknown);
    }
}
