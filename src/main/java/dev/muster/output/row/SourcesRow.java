package dev.muster.output.row;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How fresh the cluster's other rows are.
 *
 * @param asOf every update up to this time has reached the other streams; null until that is true of any time
 * @param problem why a source is out of contact
 * @param replay true if the input is files or standard input; otherwise null
 */
public record SourcesRow(
        SourceState state,
        @Nullable Instant lastHeard,
        long gaps,
        @Nullable Instant asOf,
        @Nullable String problem,
        @Nullable UnknownChecks unknownChecks,
        @Nullable Boolean replay)
        implements Row {
    /** That of live sources that know all their check results, or poll none. */
    public SourcesRow(
            SourceState state,
            @Nullable Instant lastHeard,
            long gaps,
            @Nullable Instant asOf,
            @Nullable String problem) {
        this(state, lastHeard, gaps, asOf, problem, null, null);
    }

    @Override
    public StreamName streamName() {
        return StreamName.SOURCES;
    }

    @Override
    public List<?> identity() {
        return List.of();
    }
}
