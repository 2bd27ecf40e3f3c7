package dev.muster.output.row;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One job on one node.
 *
 * @param unmet the constraint or requirement that rules the node out
 * @param covered of a system or sysbatch job where it is expected: whether each group serves or has completed its work
 * @param serving group to the number of its tasks that serve here
 * @param reserved group to how many of those are counted in the group's {@code reserved}; null if none is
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
        @Nullable Boolean covered,
        @Nullable ClientStatus uiStatus,
        Map<String, Integer> serving,
        @Nullable Map<String, Integer> reserved)
        implements Row {
    @Override
    public StreamName streamName() {
        return StreamName.CLIENT_STATUS;
    }

    @Override
    public List<?> identity() {
        return List.of(namespace, job, node);
    }
}
