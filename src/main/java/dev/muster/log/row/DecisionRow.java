package dev.muster.log.row;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a disruption request.
 *
 * @param expires when what it allowed stops holding budget; null if it holds none
 */
@RecordBuilder
public record DecisionRow(
        String request,
        String namespace,
        String job,
        String group,
        @Nullable Integer maxUnavailable,
        @Nullable Instant expires,
        List<Integer> allowed,
        List<Integer> denied,
        List<Integer> retry,
        List<Integer> unavailableInstances,
        List<Integer> killedInstances)
        implements Row {
    @Override
    public List<?> identity() {
        return List.of(namespace, job, group, request);
    }
}
