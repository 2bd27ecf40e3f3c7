package dev.muster.state.parent;

import dev.muster.state.TimedEvent;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.Schedule;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An input of {@code by-parent}: a change of a child, of the {@code watch} on its children, or else of the parent job
 * @param grandparent the job that launched the parent, as a dispatch launches a periodic job
 * itself.
 *
 * @param child null if the child of that id is gone
 * @param meta that of the parent job
 */
@RecordBuilder
public record ParentEvent(
        long clock,
        JobId parent,
        @Nullable String childId,
        @Nullable Child child,
        @Nullable Standing standing,
        @Nullable Schedule schedule,
        @Nullable Map<String, String> meta,
        @Nullable String grandparent,
        @Nullable Watch watch)
        implements TimedEvent {

    /** A change in whether Muster can see the parent's children. */
    public enum Watch {
        SUSPENDED,
        /** It can again, and has missed nothing. */
        RESUMED,
        /** It can again, but children may have come and gone unseen. */
        RESTARTED
    }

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
