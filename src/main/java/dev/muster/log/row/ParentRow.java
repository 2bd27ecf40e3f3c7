package dev.muster.log.row;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The children of a periodic or dispatching job, or of a job set.
 *
 * @param metaMatches as in {@link JobSettings}, for the rules on the parent
 */
@RecordBuilder
public record ParentRow(
        String namespace,
        String parent,
        long pending,
        long running,
        long succeeded,
        long failed,
        long cancelled,
        @Nullable Instant lastSuccess,
        @Nullable Instant lastFailure,
        @Nullable Instant overdueSince,
        @Nullable List<Integer> metaMatches)
        implements Row {
    @Override
    public List<?> identity() {
        return List.of(namespace, parent);
    }
}
