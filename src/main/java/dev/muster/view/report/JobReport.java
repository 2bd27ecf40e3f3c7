package dev.muster.view.report;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.read.Cluster;
import dev.muster.log.read.Freshness;
import dev.muster.log.read.RecentRuns;
import dev.muster.log.read.Rows;
import dev.muster.log.row.DeviceRow;
import dev.muster.log.row.ParentRow;
import dev.muster.log.row.RunRow;
import dev.muster.log.row.ViolationRow;
import dev.muster.state.cluster.JobId;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One job, or one job set.
 *
 * @param summary null for a job set, which is only a name that its children share, and for a job that was removed
 * @param children the latest first
 * @param runs those that go on without serving, and then the latest to start or end
 * @param childRuns those of its children, removed ones too, the failed first
 * @param devices those that its tasks hold
 */
public record JobReport(
        String cluster,
        Freshness freshness,
        String namespace,
        String job,
        String title,
        @Nullable JobSummary summary,
        List<ViolationRow> violations,
        List<JobOnNode> nodes,
        @Nullable ParentRow parent,
        List<JobSummary> children,
        List<RunRow> runs,
        List<RunRow> childRuns,
        List<DeviceRow> devices) {
    public static JobReport of(Cluster cluster, Freshness freshness, JobId id, RecentRuns runs) {
        Rows rows = cluster.rows();
        return new JobReport(
                cluster.name(),
                freshness,
                id.namespace(),
                id.job(),
                rows.jobName(id),
                JobSummary.of(rows, job -> Rows.id(job).equals(id)).stream()
                        .findFirst()
                        .orElse(null),
                Episodes.open(rows, episode -> Episodes.concerns(episode, id)),
                JobOnNode.ofJob(id, rows),
                rows.parents().get(id),
                JobSummary.of(
                                rows,
                                job -> job.namespace().equals(id.namespace())
                                        && id.job().equals(job.parent()))
                        .stream()
                        .sorted(Comparator.comparing(
                                child -> requireNonNullElse(child.stats().created(), Instant.MIN),
                                Comparator.reverseOrder()))
                        .toList(),
                runs.of(cluster, run -> RunSummary.job(run).equals(id)).stream()
                        .sorted(Comparator.comparing((RunRow run) -> run.serving() || RecentRuns.hasEnded(run))
                                .thenComparing(
                                        run -> requireNonNullElse(run.ended(), run.created()),
                                        Comparator.reverseOrder()))
                        .map(run -> RunSummary.named(run, rows))
                        .toList(),
                rows.parents().containsKey(id)
                        ? RunSummary.failedFirst(cluster, runs, run -> RunSummary.ofChild(run, id, rows))
                        : List.of(),
                rows.placements(id).stream()
                        .flatMap(placed -> rows.devicesOn(placed.node()).stream())
                        .filter(device -> id.namespace().equals(device.namespace())
                                && id.job().equals(device.job()))
                        .sorted(Comparator.comparing((DeviceRow device) -> rows.nodeName(device.node()))
                                .thenComparing(DeviceRow::device))
                        .toList());
    }
}
