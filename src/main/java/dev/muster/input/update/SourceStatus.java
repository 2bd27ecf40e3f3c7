package dev.muster.input.update;

import dev.muster.log.row.SourceState;
import dev.muster.log.row.UnknownChecks;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A source's report on itself. A live source sends one at its start, at each change of state and about once a second,
 * also while it is out of contact. A replay sends one before its first update and one after its last.
 *
 * @param source names the source for people, and tells it from the others; it holds no credentials
 * @param lastHeard the wall-clock time (in a replay, the clock time) of the last sign of life, if any
 * @param completeTo the time up to which the data is known to be complete, if that can be behind the watermark
 * @param gaps how often the source has lost updates
 * @param incomplete whether some of those are still missing, because only their sender can repeat them
 * @param problem why it is out of contact or held up, as a clause for people
 * @param risk what could soon put it out of contact, as a clause for people
 * @param gainedAt the wall-clock time at which its backlog or listing last got shorter, if it has
 * @param lastMessage only for a sender without heartbeats: the wall-clock time of its last message
 * @param keepsTimes whether updates that it reads late get the clock time at which they happened, not that of arrival
 * @param replay whether it has no present to catch up with
 */
@RecordBuilder
public record SourceStatus(
        String source,
        SourceState state,
        @Nullable Long lastHeard,
        @Nullable Long completeTo,
        long gaps,
        boolean incomplete,
        @Nullable String problem,
        @Nullable String risk,
        @Nullable Long gainedAt,
        @Nullable Long lastMessage,
        boolean keepsTimes,
        boolean replay,
        @Nullable UnknownChecks unknownChecks) {

    public static SourceStatusBuilder of(String source, SourceState state) {
        return SourceStatusBuilder.builder().source(source).state(state);
    }

    public SourceStatusBuilder edit() {
        return SourceStatusBuilder.builder(this);
    }
}
