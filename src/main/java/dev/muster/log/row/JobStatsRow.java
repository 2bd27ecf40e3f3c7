package dev.muster.log.row;

import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Outcome;
import dev.muster.state.cluster.UpdateStatus;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One job's counts. The fields from {@code queue} on are set only for batch and sysbatch jobs. */
@RecordBuilder
public record JobStatsRow(
        String namespace,
        String job,
        @Nullable String name,
        JobType type,
        @Nullable String parent,
        long specVersion,
        boolean stopped,
        int pending,
        int active,
        int finished,
        int failed,
        Map<String, Integer> byState,
        Map<String, GroupStats> groups,
        @Nullable Needs needs,
        @Nullable JobSettings settings,
        @Nullable UpdateStatus updateStatus,
        @Nullable Instant updateStarted,
        @Nullable Boolean awaitingPromotion,
        @Nullable Instant updateFailed,
        @Nullable String updateMessage,
        boolean awaitingPulse,
        @Nullable String queue,
        @Nullable Long priority,
        @Nullable Long requestedPriority,
        @Nullable Instant created,
        @Nullable Boolean queued,
        @Nullable Boolean cancelRequested,
        @Nullable Boolean terminal,
        @Nullable Outcome outcome,
        @Nullable Integer runCount,
        @Nullable Integer attempts,
        @Nullable Integer returned,
        @Nullable String latestRun)
        implements Row {
    @Override
    public List<?> identity() {
        return List.of(namespace, job);
    }
}
