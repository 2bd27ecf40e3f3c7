package dev.muster.state.job;

import dev.muster.state.cluster.Outcome;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one instance has added to the tallies of its group and its nodes, kept so that exactly that can be taken out.
 *
 * @param placed its tasks that are neither stopping, ended, paused nor standing by
 * @param paused its tasks that their schedule has paused
 * @param spare its active tasks that do not serve, minus one if the instance itself is down
 * @param wanted whether it is one of the desired instances
 * @param present whether it has a task that may yet serve
 * @param notStarted whether its newest task has a node but has never started
 * @param displaced whether it is batch work that was preempted, drained or lost, and has no new task yet
 * @param surplus whether it is a batch instance above the group's count, which is ignored for the job's outcome
 * @param looping whether it has crashed often enough, and lately enough, for a crash loop
 * @param downAfterLoop whether it was in a crash loop, is wanted and does not serve
 * @param unmarked whether it is missing from the group's bitmaps, so that a disruption request must scan the group
 * @param abandoned whether it is wanted, has no task left, and its scheduler will not try it again
 * @param passedChecks the readiness checks that its tasks pass
 * @param node of a system or sysbatch job: the node that it is the instance of
 * @param outcome how its newest task ended, where that bears on the job's outcome
 */
@RecordBuilder
public record Contribution(
        boolean hasTask,
        int serving,
        int placed,
        int paused,
        int spare,
        boolean wanted,
        boolean retired,
        boolean present,
        boolean reserved,
        boolean notStarted,
        boolean displaced,
        boolean surplus,
        boolean looping,
        boolean downAfterLoop,
        boolean unmarked,
        boolean abandoned,
        @Nullable String node,
        @Nullable Outage outage,
        @Nullable Outcome outcome,
        List<String> passedChecks,
        List<TaskLocation> locations) {

    public static final Contribution NONE = ContributionBuilder.builder()
            .passedChecks(List.of())
            .locations(List.of())
            .build();
}
