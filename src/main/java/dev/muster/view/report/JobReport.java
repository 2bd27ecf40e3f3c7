package dev.muster.view.report;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.read.Cluster;
import dev.muster.log.read.Freshness;
import dev.muster.log.read.RecentRuns;
import dev.muster.log.read.Rows;
import dev.muster.log.row.DeviceRow;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.MaintenanceRow;
import dev.muster.log.row.ParentRow;
import dev.muster.log.row.RunRow;
import dev.muster.log.row.ViolationRow;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.Outcome;
import dev.muster.state.cluster.TaskState;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One job, or one job set.
 *
 * @param summary null for a job set, which is only a name that its children share, and for a job that was removed
 * @param violations its own, its children's, and those of its parent that it may be the cause of
 * @param maintenance its windows, with those that ended within the retention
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
        List<MaintenanceRow> maintenance,
        List<JobOnNode> nodes,
        @Nullable ParentRow parent,
        List<JobSummary> children,
        List<RunRow> runs,
        List<RunRow> childRuns,
        List<DeviceRow> devices) {
    public static JobReport of(Cluster cluster, Freshness freshness, JobId id, RecentRuns runs) {
        Rows rows = cluster.rows();
        List<RunRow> own = runs.of(cluster, run -> RunSummary.job(run).equals(id));
        JobId answering = answeringParent(id, rows, own);
        return new JobReport(
                cluster.name(),
                freshness,
                id.namespace(),
                id.job(),
                rows.jobName(id),
                JobSummary.of(id, rows),
                Episodes.open(
                        rows,
                        episode -> Episodes.concerns(episode, id)
                                || Episodes.onChild(episode, id, rows)
                                || (answering != null && Episodes.concerns(episode, answering))),
                rows.windows(id),
                JobOnNode.ofJob(id, rows),
                rows.parents().get(id),
                JobSummary.of(
                                rows,
                                job -> id.job().equals(job.parent())
                                        && job.id().namespace().equals(id.namespace()))
                        .stream()
                        .sorted(Comparator.comparing(
                                child -> requireNonNullElse(child.stats().created(), Instant.MIN),
                                Comparator.reverseOrder()))
                        .toList(),
                own.stream()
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

    /**
     * A child's failure or lateness is a violation of its parent. Null for a job that has no parent, or has succeeded.
     * Of a removed job only the runs can tell.
     */
    private static @Nullable JobId answeringParent(JobId id, Rows rows, List<RunRow> runs) {
        JobStatsRow job = rows.jobs().get(id);
        Stream<@Nullable String> parents = job == null
                ? runs.stream()
                        .filter(run -> run.state() != TaskState.SUCCEEDED)
                        .map(RunRow::parent)
                : Stream.ofNullable(job.outcome() == Outcome.SUCCEEDED ? null : job.parent());
        return parents.filter(Objects::nonNull)
                .findFirst()
                .map(parent -> new JobId(id.namespace(), parent))
                .orElse(null);
    }
}
