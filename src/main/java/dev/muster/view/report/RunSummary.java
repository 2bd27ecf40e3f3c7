package dev.muster.view.report;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.read.Cluster;
import dev.muster.log.read.RecentRuns;
import dev.muster.log.read.Rows;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.RunRow;
import dev.muster.log.row.RunRowBuilder;
import dev.muster.rules.SummaryText;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.TaskState;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How the views describe and pick runs. */
public final class RunSummary {
    private RunSummary() {}

    public static JobId job(RunRow run) {
        return new JobId(run.namespace(), run.job());
    }

    public static boolean failed(RunRow run) {
        return run.state() == TaskState.FAILED || run.state() == TaskState.LOST;
    }

    /** What there is to say beside its state, such as {@code failure, exit 1}. */
    public static String note(RunRow run, Instant now) {
        return Stream.of(
                        run.state() == TaskState.RUNNING && !run.serving() ? "not serving" : "",
                        Objects.toString(run.reason(), ""),
                        run.exitCode() == null ? "" : "exit " + run.exitCode(),
                        run.oomKilled() ? "out of memory" : "",
                        run.returned() ? "returned" : "",
                        Objects.toString(run.message(), ""),
                        Objects.toString(SummaryText.nextTry(run.nextTry(), now.toEpochMilli()), ""))
                .filter(note -> !note.isEmpty())
                .collect(Collectors.joining(", "));
    }

    /** The run with its node's name, which its own updates may not have given. */
    public static RunRow named(RunRow run, Rows rows) {
        return run.node() == null
                ? run
                : RunRowBuilder.builder(run)
                        .nodeName(requireNonNullElse(run.nodeName(), rows.nodeName(run.node())))
                        .build();
    }

    /** The matching runs, the failed first, so that many successes do not bury one. */
    public static List<RunRow> failedFirst(Cluster cluster, RecentRuns runs, Predicate<RunRow> wanted) {
        return runs.of(cluster, wanted).stream()
                .sorted(Comparator.comparing(run -> !failed(run)))
                .map(run -> named(run, cluster.rows()))
                .toList();
    }

    /** Whether it is a run of one of the parent's children. The first release did not write a run's parent. */
    static boolean ofChild(RunRow run, JobId parent, Rows rows) {
        if (!run.namespace().equals(parent.namespace())) {
            return false;
        }
        JobStatsRow job = run.parent() == null ? rows.jobs().get(job(run)) : null;
        return parent.job().equals(job == null ? run.parent() : job.parent());
    }
}
