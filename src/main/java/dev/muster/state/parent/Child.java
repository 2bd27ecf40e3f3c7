package dev.muster.state.parent;

import dev.muster.state.cluster.Outcome;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job as its parent knows it.
 *
 * @param placed whether one of its tasks has a node
 * @param created by the scheduler's clock; if that gives none, the parent stores when it first heard of the child
 * @param ended set together with the outcome
 * @param alerts whether its outcome bears on the parent's {@code batch-failed} rule
 * @param failure how it failed, for that rule's summary
 */
public record Child(
        String parent,
        boolean placed,
        @Nullable Instant created,
        @Nullable Outcome outcome,
        @Nullable Instant ended,
        boolean alerts,
        @Nullable String failure,
        Map<String, String> meta) {

    public Child withCreated(@Nullable Instant time) {
        return new Child(parent, placed, time, outcome, ended, alerts, failure, meta);
    }
}
