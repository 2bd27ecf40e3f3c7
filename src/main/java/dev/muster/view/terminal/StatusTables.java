package dev.muster.view.terminal;

import static java.util.Arrays.asList;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.log.read.Freshness;
import dev.muster.log.read.Rows;
import dev.muster.log.row.GroupStats;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.MaintenanceRow;
import dev.muster.log.row.ParentRow;
import dev.muster.log.row.RunRow;
import dev.muster.rules.SummaryText;
import dev.muster.state.cluster.JobType;
import dev.muster.view.Display;
import dev.muster.view.report.Condition;
import dev.muster.view.report.JobOnNode;
import dev.muster.view.report.JobSummary;
import dev.muster.view.report.NodeSummary;
import dev.muster.view.report.Overview;
import dev.muster.view.report.RunSummary;
import dev.muster.view.report.WindowSummary;
import dev.muster.view.terminal.Text.Tone;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Prints the tables of jobs, nodes and runs. Ages are measured up to the data's time, not the wall clock. */
record StatusTables(Screen screen, Freshness freshness) {
    void parents(List<ParentRow> parents) {
        screen.table(
                "Parents and job sets",
                "PARENT|LAST SUCCESS|LAST FAILURE|CHILDREN",
                parents,
                parent -> asList(
                        parent.namespace() + "/" + parent.parent(),
                        ago(parent.lastSuccess()),
                        (Overview.lastFailed(parent) ? Tone.BAD : Tone.PLAIN).of(ago(parent.lastFailure())),
                        JobSummary.describe(parent)));
    }

    void windows(List<MaintenanceRow> windows, Rows rows) {
        screen.table(
                "Maintenance windows",
                "WINDOW|" + (freshness.live() ? "STATE" : "LAST STATE") + "|FROM|UNTIL|GROUPS|REASON",
                WindowSummary.of(windows, rows, freshness.reference()),
                window -> asList(
                        (window.row().silence() ? "silence " : "")
                                + Display.shortId(window.row().id()),
                        window.state(),
                        SummaryText.time(window.row().from()),
                        SummaryText.time(window.row().until()),
                        window.groups(),
                        window.row().reason()));
    }

    void jobs(String title, List<JobSummary> jobs) {
        screen.table(
                title,
                "JOB|TYPE|" + (freshness.live() ? "STATE" : "LAST STATE") + "|AVAILABLE|NOTE",
                jobs,
                job -> asList(
                        job.title(),
                        Display.label(job.stats().type()),
                        condition(job.condition()),
                        job.desired() == null ? null : job.available() + "/" + job.desired(),
                        job.note()));
    }

    void nodes(List<NodeSummary> nodes) {
        if (nodes.isEmpty()) {
            return;
        }
        String title = "Nodes: " + Display.counts(nodes, NodeSummary::kind);
        List<NodeSummary> out = nodes.stream().filter(NodeSummary::outOfService).toList();
        if (out.isEmpty()) {
            screen.heading(title);
        }
        screen.table(
                title,
                "NODE|ID|" + (freshness.live() ? "STATUS" : "LAST STATUS") + "|ACTIVE TASKS",
                out,
                node -> asList(
                        node.name(),
                        Display.shortId(node.node()),
                        state(node),
                        requireNonNull(node.details()).activeTasks()));
    }

    void groups(JobSummary summary) {
        JobStatsRow job = summary.stats();
        screen.table(
                "Groups",
                "GROUP|DESIRED|AVAILABLE|UNAVAILABLE|UNPLACED|RESERVED|BUDGET",
                List.copyOf(new TreeMap<>(job.groups()).entrySet()),
                entry -> {
                    GroupStats group = entry.getValue();
                    return asList(
                            entry.getKey(),
                            group.desired(),
                            group.available(),
                            summary.downGroups().contains(entry.getKey())
                                    ? Tone.BAD.of(Objects.toString(group.unavailable(), "-") + " (down)")
                                    : group.unavailable(),
                            group.unplaced(),
                            group.reserved(),
                            group.maxUnavailable() == null && job.type() == JobType.SERVICE
                                    ? "no limit"
                                    : group.maxUnavailable());
                });
    }

    void placements(String title, String column, List<JobOnNode> placements, Function<JobOnNode, String> name) {
        screen.table(
                title,
                column + "|STATUS|EXPECTED|REASON|SERVING",
                placements,
                placed -> asList(
                        name.apply(placed),
                        (placed.trouble() ? Tone.BAD : Tone.PLAIN)
                                .of(placed.idle() ? "running, not serving" : Display.clientStatus(placed.status())),
                        placed.expected() ? "yes" : "no",
                        placed.why(),
                        placed.serving().values().stream()
                                .mapToInt(Integer::intValue)
                                .sum()));
    }

    void runs(String title, String column, List<RunRow> runs, Function<RunRow, @Nullable String> where) {
        screen.table(
                title,
                "TASK|" + column + "|GROUP|STATE|RESTARTS|CREATED|ENDED|NOTE",
                runs,
                run -> asList(
                        Display.shortId(run.task()),
                        where.apply(run),
                        run.group() + (run.instance() == null ? "" : "[" + run.instance() + "]"),
                        (RunSummary.failed(run) ? Tone.BAD : Tone.PLAIN).of(Display.label(run.state())),
                        run.restarts(),
                        ago(run.created()),
                        ago(run.ended()),
                        RunSummary.note(run, freshness.reference())));
    }

    void childRuns(List<RunRow> runs, Rows rows) {
        screen.table(
                "Runs of its children, the failed first",
                "JOB|TASK|NODE|STATE|ENDED|NOTE",
                runs,
                run -> asList(
                        rows.jobName(RunSummary.job(run)),
                        Display.shortId(run.task()),
                        run.nodeName(),
                        (RunSummary.failed(run) ? Tone.BAD : Tone.PLAIN).of(Display.label(run.state())),
                        ago(run.ended()),
                        RunSummary.note(run, freshness.reference())));
    }

    void queue(String title, List<JobStatsRow> jobs) {
        screen.table(
                title,
                "JOB|JOB SET|PRIORITY|CREATED|ATTEMPTS|NOTE",
                jobs,
                job -> asList(
                        requireNonNullElse(job.name(), job.job()),
                        job.parent(),
                        job.priority(),
                        ago(job.created()),
                        job.attempts(),
                        Boolean.TRUE.equals(job.cancelRequested())
                                ? "cancel requested"
                                : job.requestedPriority() == null
                                                || job.requestedPriority().equals(job.priority())
                                        ? ""
                                        : "priority " + job.requestedPriority() + " requested"));
    }

    Text condition(Condition condition) {
        Tone tone = switch (condition) {
            case ALERTING, OVER_BUDGET, FAILED -> Tone.BAD;
            case DEGRADED, OVERDUE, UPDATE_FAILED, NO_NODE, UNKNOWN -> Tone.WARNING;
            case OK -> freshness.live() ? Tone.GOOD : Tone.PLAIN;
            case PENDING, SUCCEEDED, CANCELLED, STOPPED -> Tone.PLAIN;
        };
        return tone.of(condition.toString());
    }

    static Text state(NodeSummary node) {
        return (node.trouble() ? Tone.BAD : node.outOfService() ? Tone.WARNING : Tone.PLAIN).of(node.state());
    }

    private String ago(@Nullable Instant time) {
        return time == null
                ? "-"
                : SummaryText.age(Duration.between(time, freshness.reference()))
                        + (freshness.live() ? " ago" : " before");
    }
}
