package dev.muster.rules;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.row.JobStatsRow;
import dev.muster.state.Labels;
import java.time.Instant;
import java.util.Comparator;

/** The order in which Armada schedules the jobs of one queue. */
public enum QueueOrder {
    /** Armada since August 2023. */
    LOWEST_FIRST,
    HIGHEST_FIRST;

    /** By priority, then the earlier {@code created}, then the id. A missing priority is 0; a missing time is last. */
    public Comparator<JobStatsRow> comparator() {
        Comparator<JobStatsRow> lowestFirst = Comparator.comparingLong(job -> requireNonNullElse(job.priority(), 0L));
        return (this == LOWEST_FIRST ? lowestFirst : lowestFirst.reversed())
                .thenComparing(job -> requireNonNullElse(job.created(), Instant.MAX))
                .thenComparing(JobStatsRow::job, TextOrder.CODE_POINTS);
    }

    @Override
    public String toString() {
        return Labels.kebab(this);
    }
}
