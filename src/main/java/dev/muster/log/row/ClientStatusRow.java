package dev.muster.log.row;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One job on one node.
 *
 * @param unmet the constraint or requirement that rules the node out
 * @param message why a task here is down, or why the job is not placed here, in the scheduler's words
 * @param nextTry when that task will be restarted or replaced
 * @param covered of a system or sysbatch job where it is expected: whether each group serves or has completed its work
 * @param serving group to the number of its tasks that serve here
 * @param reserved group to how many of those are counted in the group's {@code reserved}; null if none is
 * @param failingChecks the checks that keep a task here from serving; null if there are none
 * @param unknownChecks group to how many of its serving tasks have check results that cannot be fetched; null if none has
 * @param unseenChecks the same for those whose checks nobody polls
 * @param starting group to how many of its tasks here do not serve yet and have shown no fault; null if none
 * @param ailing of a service: group to how many of its other tasks run here and do not serve; null if none
 * @param warmingUp group to how many of its serving tasks that are not reserved have not yet served for {@code minUptime}; null if all have
 */
@RecordBuilder
public record ClientStatusRow(
        String namespace,
        String job,
        String node,
        @Nullable String nodeName,
        ClientStatus status,
        boolean expected,
        @Nullable Absence reason,
        @Nullable String unmet,
        @Nullable String message,
        @Nullable Instant nextTry,
        @Nullable Boolean covered,
        @Nullable ClientStatus uiStatus,
        Map<String, Integer> serving,
        @Nullable Map<String, Integer> reserved,
        @Nullable List<String> failingChecks,
        @Nullable Map<String, Integer> unknownChecks,
        @Nullable Map<String, Integer> unseenChecks,
        @Nullable Map<String, Integer> starting,
        @Nullable Map<String, Integer> ailing,
        @Nullable Map<String, Integer> warmingUp)
        implements Row {
    @Override
    public List<?> identity() {
        return List.of(namespace, job, node);
    }
}
