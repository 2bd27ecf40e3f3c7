package dev.muster.state;

import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * News for one parent: of a child, or else of the parent job itself.
 *
 * @param child null if the child of that id is gone
 */
@RecordBuilder
public record ParentEvent(
        long clock,
        JobId parent,
        @Nullable String childId,
        @Nullable Child child,
        @Nullable Standing standing,
        @Nullable Schedule schedule)
        implements TimedEvent {

    /** The state of the parent's own job record. */
    public enum Standing {
        /** It launches children. */
        LAUNCHING,
        /** It exists, but does not say that it launches children. */
        PLAIN,
        /** It is stopped or removed. */
        WITHDRAWN
    }
}
