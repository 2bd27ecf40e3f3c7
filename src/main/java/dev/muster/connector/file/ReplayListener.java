package dev.muster.connector.file;

import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.Schedule;
import java.io.Serializable;

/** Is told of a replay's progress. */
public interface ReplayListener extends Serializable {
    ReplayListener NONE = (lines, unreadable, clock) -> {};

    /** Counts non-blank lines that were read, and how many of them were rejected whole, up to a clock time. */
    void count(long lines, long unreadable, long clock);

    /** Tells that the run whose journal this is went blind at a clock time, or could see again. */
    default void blind(boolean blind, long clock) {}

    /** Tells of a periodic job's report in a journal, at a clock time. */
    default void scheduled(JobId job, Schedule schedule, long clock) {}
}
