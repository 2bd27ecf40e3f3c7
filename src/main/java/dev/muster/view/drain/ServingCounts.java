package dev.muster.view.drain;

import dev.muster.log.row.ClientStatusRow;
import dev.muster.rules.Counts;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The serving instances of one group on some nodes.
 *
 * @param unreserved those that spend no budget yet
 * @param draining those of the unreserved that are on a draining node
 * @param warmingUp those of the remaining unreserved that have not yet served for {@code minUptime}
 * @param inDoubt those on a node that does not drain whose check results cannot be fetched
 */
record ServingCounts(int serving, int unreserved, int draining, int warmingUp, int inDoubt) {
    static final ServingCounts NONE = new ServingCounts(0, 0, 0, 0, 0);

    static ServingCounts of(ClientStatusRow row, String group, boolean nodeDrains) {
        int serving = count(row.serving(), group);
        int unreserved = Math.max(0, serving - count(row.reserved(), group));
        return nodeDrains
                ? new ServingCounts(serving, unreserved, unreserved, 0, 0)
                : new ServingCounts(
                        serving, unreserved, 0, count(row.warmingUp(), group), count(row.unknownChecks(), group));
    }

    static int count(@Nullable Map<String, Integer> byGroup, String group) {
        return byGroup == null ? 0 : Counts.of(byGroup, group);
    }

    ServingCounts plus(ServingCounts other) {
        return new ServingCounts(
                serving + other.serving,
                unreserved + other.unreserved,
                draining + other.draining,
                warmingUp + other.warmingUp,
                inDoubt + other.inDoubt);
    }
}
