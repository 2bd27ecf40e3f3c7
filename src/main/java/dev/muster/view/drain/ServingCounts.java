package dev.muster.view.drain;

import dev.muster.log.read.KnownNode;
import dev.muster.log.row.ClientStatusRow;
import dev.muster.log.row.GroupStats;
import dev.muster.log.row.SystemGroupStats;
import dev.muster.rules.Counts;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The instances of one group on some nodes.
 *
 * @param unreserved those of the serving that spend no budget yet
 * @param draining those of the unreserved that are on a draining node
 * @param warmingUp those of the remaining unreserved that have not yet served for {@code minUptime}
 * @param unknown those that serve on a node that does not drain, and whose check results cannot be fetched
 * @param unseen the same for those whose checks nobody polls
 * @param retiring of a system job: those that serve on a retiring node that does not drain, which its budget leaves out
 * @param starting those that do not serve yet
 * @param ailing of a service: the others that run and do not serve
 * @param startingOnDraining of a system job: those of the starting that are on a draining node
 */
@RecordBuilder
record ServingCounts(
        int serving,
        int unreserved,
        int draining,
        int warmingUp,
        int unknown,
        int unseen,
        int retiring,
        int starting,
        int ailing,
        int startingOnDraining) {
    static final ServingCounts NONE = ServingCountsBuilder.builder().build();

    static ServingCounts ofService(ClientStatusRow row, String group, GroupStats stats, boolean leaving) {
        int serving = count(row.serving(), group);
        int unreserved = Math.max(0, serving - count(row.reserved(), group));
        ServingCountsBuilder counts = ServingCountsBuilder.builder()
                .serving(serving)
                .unreserved(unreserved)
                .starting(count(row.starting(), group))
                .ailing(count(row.ailing(), group));
        if (leaving) {
            return counts.draining(unreserved).build();
        }
        // Rows without a state do not say where the unseen checks are, so they may be anywhere.
        boolean anywhere = stats.state() == null && stats.unseenChecks() != null;
        return counts.warmingUp(count(row.warmingUp(), group))
                .unknown(count(row.unknownChecks(), group))
                .unseen(anywhere ? serving : count(row.unseenChecks(), group))
                .build();
    }

    /** A system job's instance is the node, however many tasks it holds. */
    static ServingCounts ofSystemJob(ClientStatusRow row, String group, KnownNode node, boolean leaving) {
        if (!SystemGroupStats.has(row.serving(), group)) {
            return ServingCountsBuilder.builder()
                    .starting(Counts.one(row.expected()))
                    .startingOnDraining(Counts.one(row.expected() && leaving))
                    .build();
        }
        ServingCountsBuilder counts = ServingCountsBuilder.builder().serving(1).unreserved(1);
        return leaving
                ? counts.draining(1).build()
                : counts.unknown(Counts.one(SystemGroupStats.has(row.unknownChecks(), group)))
                        .unseen(Counts.one(SystemGroupStats.has(row.unseenChecks(), group)))
                        .retiring(Counts.one(node.retiring()))
                        .build();
    }

    static int count(@Nullable Map<String, Integer> byGroup, String group) {
        return byGroup == null ? 0 : Counts.of(byGroup, group);
    }

    /** Those that hold a place on a node without serving. */
    int notServing() {
        return starting + ailing;
    }

    ServingCounts plus(ServingCounts other) {
        return new ServingCounts(
                serving + other.serving,
                unreserved + other.unreserved,
                draining + other.draining,
                warmingUp + other.warmingUp,
                unknown + other.unknown,
                unseen + other.unseen,
                retiring + other.retiring,
                starting + other.starting,
                ailing + other.ailing,
                startingOnDraining + other.startingOnDraining);
    }
}
