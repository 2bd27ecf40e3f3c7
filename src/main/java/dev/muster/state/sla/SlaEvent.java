package dev.muster.state.sla;

import dev.muster.state.TimedEvent;
import dev.muster.state.cluster.JobId;
import dev.muster.state.source.TrustSpan;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * What the {@code sla} stage is told. Every shard gets a copy of a span of {@code trust}, a {@code window} or the
 * {@code silences}. Of a group it is an {@code incident}, a task's {@code millisToServe}, or else its new {@code sample}.
 *
 * @param sample null if the group is no longer wanted
 * @param incident whether an episode of {@code availability} has fired
 * @param shard without a group: which of the stage's keys this copy is for
 */
@RecordBuilder
public record SlaEvent(
        long clock,
        @Nullable JobId job,
        @Nullable String group,
        @Nullable GroupSample sample,
        boolean incident,
        @Nullable Long millisToServe,
        @Nullable TrustSpan trust,
        @Nullable Window window,
        @Nullable Silences silences,
        int shard)
        implements TimedEvent {}
