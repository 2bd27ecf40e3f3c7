package dev.muster.view.report;

import dev.muster.log.read.Cluster;
import dev.muster.log.read.Freshness;
import dev.muster.log.row.JobStatsRow;
import dev.muster.rules.QueueOrder;
import java.util.List;
import java.util.function.Predicate;

/**
 * The work in one queue that has not ended.
 *
 * @param queued in the order in which it will be scheduled
 * @param started the rest, in the same order
 */
public record QueueReport(
        String cluster,
        Freshness freshness,
        String queue,
        QueueOrder order,
        List<JobStatsRow> queued,
        List<JobStatsRow> started) {
    public static QueueReport of(Cluster cluster, Freshness freshness, String queue, QueueOrder order) {
        List<JobStatsRow> open = cluster.rows().jobs().values().stream()
                .filter(job -> queue.equals(job.queue()) && !Boolean.TRUE.equals(job.terminal()))
                .sorted(order.comparator())
                .toList();
        Predicate<JobStatsRow> queued = job -> Boolean.TRUE.equals(job.queued());
        return new QueueReport(
                cluster.name(),
                freshness,
                queue,
                order,
                open.stream().filter(queued).toList(),
                open.stream().filter(queued.negate()).toList());
    }
}
