package dev.muster.state.job;

import dev.muster.state.Due;
import dev.muster.state.cluster.Job;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All the state of a small job that has ended, as one value. */
public record FinishedJob(
        @Nullable Job job,
        JobTally tally,
        Map<String, TaskRecord> tasks,
        Map<String, Instance> instances,
        Map<String, Presence> presences,
        List<Due> deadlines) {}
