package dev.muster.state;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one instance has added to the tallies of its group and its nodes, kept so that exactly that can be taken out.
 *
 * @param placed its tasks that are neither stopping nor ended
 * @param wanted whether it is one of the desired instances
 * @param present whether it has a task that may yet serve
 * @param outcome how its newest task ended, where that bears on the job's outcome
 */
@RecordBuilder
public record Contribution(
        boolean hasTask,
        int serving,
        int placed,
        boolean wanted,
        boolean retired,
        boolean present,
        boolean reserved,
        @Nullable Outage outage,
        @Nullable Outcome outcome,
        List<TaskLocation> spots) {

    public static final Contribution NONE =
            ContributionBuilder.builder().spots(List.of()).build();
}
