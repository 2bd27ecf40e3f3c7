package dev.muster.state.coverage;

import dev.muster.state.cluster.Group;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Subject;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A system or sysbatch job on one node of its datacenters.
 *
 * @param counted the status under which its job's tally has it; null if it is not expected
 * @param covered whether it is expected, and every expected group serves or has completed its work
 * @param fits whether the job could run there if the node were in service
 * @param missingSince by group that is missed there, when it last served or became expected
 * @param excusedUntil when a rolling update stops excusing one of those groups; 0 if one has no excuse
 * @param passedOver the launch of a sysbatch job that the node was out of service for
 * @param broken the groups whose task failed here while the node lacks what they require; kept after the task is
 *     deleted
 * @param failed whether a system job is missed here after its task failed; it outlasts the task
 * @param replicas of a system job, by group
 * @param problem what is wrong, as a clause; null unless the job is missed there
 * @param task the id of a task that shows the problem
 */
@RecordBuilder
public record CoverageCell(
        Subject subject,
        @Nullable String counted,
        boolean covered,
        boolean fits,
        @Nullable Map<String, Long> missingSince,
        long excusedUntil,
        @Nullable Long passedOver,
        @Nullable List<Group> broken,
        boolean failed,
        Map<String, Replica> replicas,
        @Nullable String problem,
        @Nullable Episode episode,
        @Nullable String task) {}
