package dev.muster.state.job;

import static java.util.Objects.requireNonNullElse;

import dev.muster.state.TimedId;
import dev.muster.state.cluster.Task;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A task's newest report, and what earlier reports add to it.
 *
 * @param gone whether it or its job was deleted, so that it is only a tombstone against late reports
 * @param servingSince when it last began to serve; null if it does not
 * @param expires the clock time at which to forget it; {@code Long.MAX_VALUE} while it is open
 * @param awaited whether it has been watched from its start, has not served yet and still may
 * @param millisToServe from its creation to its first serving, if that is known
 * @param stampDeferred whether the journal's last line of it has an older stamp
 */
@RecordBuilder
public record TaskRecord(
        Task task,
        boolean gone,
        Instant firstSeen,
        @Nullable Instant started,
        @Nullable Instant ended,
        @Nullable Instant servingSince,
        long expires,
        boolean awaited,
        @Nullable Long millisToServe,
        boolean stampDeferred) {

    public Instant created() {
        return requireNonNullElse(task.created(), firstSeen);
    }

    public TimedId mark() {
        return new TimedId(created(), task.id());
    }
}
