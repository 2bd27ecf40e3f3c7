package dev.muster.view.report;

import static java.util.Objects.requireNonNullElse;

import dev.muster.output.row.DeviceRow;
import dev.muster.output.row.ParentRow;
import dev.muster.output.row.RunRow;
import dev.muster.output.row.RunRowBuilder;
import dev.muster.output.row.ViolationRow;
import dev.muster.state.JobId;
import dev.muster.view.read.Cluster;
import dev.muster.view.read.Freshness;
import dev.muster.view.read.RecentRuns;
import dev.muster.view.read.Rows;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One job, or one job set.
 *
 * @param summary null for a job set, which is only a name that its children share
 * @param children the latest first
 * @param runs those that go on without serving, and then the latest to start or end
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
                rows.placements(id).stream()
                        .map(row -> JobOnNode.of(row, rows))
                        .sorted(JobOnNode.WORST_FIRST)
                        .toList(),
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
                runs
                        .of(
                                cluster,
                                run -> run.namespace().equals(id.namespace())
                                        && run.job().equals(id.job()))
                        .stream()
                        .sorted(Comparator.comparing((RunRow run) -> run.serving() || RecentRuns.hasEnded(run))
                                .thenComparing(
                                        run -> requireNonNullElse(run.ended(), run.created()),
                                        Comparator.reverseOrder()))
                        .map(run -> run.node() == null
                                ? run
                                : RunRowBuilder.builder(run)
                                        .nodeName(requireNonNullElse(run.nodeName(), rows.nodeName(run.node())))
                                        .build())
                        .toList(),
                rows.placements(id).stream()
                        .flatMap(placed -> rows.devicesOn(placed.node()).stream())
                        .filter(device -> id.namespace().equals(device.namespace())
                                && id.job().equals(device.job()))
                        .sorted(Comparator.comparing((DeviceRow device) -> rows.nodeName(device.node()))
                                .thenComparing(DeviceRow::device))
                        .toList());
    }
}
