package dev.muster.view.terminal;

import static java.util.Arrays.asList;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.model.GroupStats;
import dev.muster.model.JobStatsRow;
import dev.muster.model.NodeRow;
import dev.muster.model.RunRow;
import dev.muster.state.JobId;
import dev.muster.state.JobType;
import dev.muster.state.Labels;
import dev.muster.state.TaskState;
import dev.muster.view.Display;
import dev.muster.view.read.Cluster;
import dev.muster.view.read.Freshness;
import dev.muster.view.report.Condition;
import dev.muster.view.report.JobReport;
import dev.muster.view.report.JobSummary;
import dev.muster.view.report.NodeReport;
import dev.muster.view.report.NodeSummary;
import dev.muster.view.report.Overview;
import dev.muster.view.report.Placement;
import dev.muster.view.report.QueueReport;
import dev.muster.view.terminal.Text.Tone;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints the reports of one cluster. */
public final class StatusText {

    private final Screen screen;
    private final Cluster cluster;
    private final Freshness freshness;

    public StatusText(Screen screen, Cluster cluster, Freshness freshness) {
        this.screen = screen;
        this.cluster = cluster;
        this.freshness = freshness;
    }

    public void print(Overview overview) {
        screen.freshness(cluster.name(), freshness);
        new ViolationText(screen, cluster.rows(), freshness).print(overview.violations());
        jobs("Jobs: " + Display.counts(overview.jobs(), job -> job.condition().toString()), overview.jobs());
        screen.table(
                "Parents and job sets",
                "PARENT|LAST SUCCESS|LAST FAILURE|CHILDREN",
                overview.parents(),
                parent -> asList(
                        parent.namespace() + "/" + parent.parent(),
                        ago(parent.lastSuccess()),
                        (Overview.lastFailed(parent) ? Tone.BAD : Tone.PLAIN).of(ago(parent.lastFailure())),
                        JobSummary.describe(parent)));
        nodes(overview.nodes());
        remind();
    }

    public void print(JobReport report) {
        screen.freshness(cluster.name(), freshness);
        screen.heading("Job " + report.title());
        JobSummary summary = report.summary();
        if (summary != null) {
            facts(summary);
        } else if (report.parent() != null) {
            screen.line("children: ", JobSummary.describe(report.parent()));
        }
        new ViolationText(screen, cluster.rows(), freshness).print(report.violations());
        if (summary != null) {
            groups(summary.stats());
        }
        placements(
                "Nodes: " + Display.counts(report.nodes(), StatusText::standing),
                "NODE",
                report.nodes(),
                Placement::nodeName);
        jobs("Children, the latest first", report.children());
        runs("Recent runs", "NODE", report.runs(), RunRow::nodeName);
        new DeviceTables(screen, cluster.rows()).holdings(report.devices());
        remind();
    }

    public void print(NodeReport report) {
        screen.freshness(cluster.name(), freshness);
        NodeSummary node = report.summary();
        screen.heading("Node " + node.name());
        Map<String, @Nullable Object> facts = new LinkedHashMap<>();
        facts.put("ID", node.node());
        NodeRow details = node.details();
        if (details != null) {
            facts.put("Status", state(node));
            facts.put("Datacenter", details.datacenter());
            facts.put("Pool", details.pool());
            facts.put("Active tasks", details.activeTasks());
        }
        facts(facts);
        new ViolationText(screen, cluster.rows(), freshness).print(report.violations());
        placements(
                "Jobs: " + Display.counts(report.jobs(), StatusText::standing), "JOB", report.jobs(), Placement::title);
        runs("Tasks", "JOB", report.runs(), run -> cluster.rows().jobName(new JobId(run.namespace(), run.job())));
        new DeviceTables(screen, cluster.rows()).print(report.devices());
        remind();
    }

    public void print(QueueReport report) {
        screen.freshness(cluster.name(), freshness);
        screen.heading("Queue " + report.queue());
        screen.line(report.queued().size() + " queued, " + report.started().size() + " started");
        queue("Queued, in scheduling order (" + report.order() + ")", report.queued());
        queue("Started", report.started());
        remind();
    }

    private void jobs(String title, List<JobSummary> jobs) {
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

    private void nodes(List<NodeSummary> nodes) {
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
                "NODE|ID|STATUS|ACTIVE TASKS",
                out,
                node -> asList(
                        node.name(),
                        Display.shortId(node.node()),
                        state(node),
                        requireNonNull(node.details()).activeTasks()));
    }

    private void facts(JobSummary summary) {
        JobStatsRow job = summary.stats();
        Map<String, @Nullable Object> facts = new LinkedHashMap<>();
        facts.put("ID", job.name() == null ? null : job.job());
        facts.put("Type", Display.label(job.type()));
        facts.put("Version", job.specVersion());
        facts.put(freshness.live() ? "State" : "Last state", condition(summary.condition()));
        facts.put("Note", summary.note().isEmpty() ? null : summary.note());
        facts.put("Update", job.updateStatus() == null ? null : Labels.kebab(job.updateStatus()));
        facts.put("Parent", job.parent());
        facts.put("Queue", job.queue());
        facts.put("Priority", job.priority());
        facts.put(
                "Tasks",
                job.pending() + " pending, " + job.active() + " active, " + job.finished() + " finished, "
                        + job.failed() + " failed");
        facts(facts);
    }

    private void facts(Map<String, @Nullable Object> facts) {
        screen.columns(
                facts.entrySet().stream()
                        .filter(fact -> fact.getValue() != null)
                        .map(fact -> asList(fact.getKey(), fact.getValue()))
                        .toList(),
                " = ");
    }

    private void groups(JobStatsRow job) {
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
                            JobSummary.overBudget(group)
                                    ? Tone.BAD.of(group.unavailable() + " (over)")
                                    : group.unavailable(),
                            group.unplaced(),
                            group.reserved(),
                            group.maxUnavailable() == null && job.type() == JobType.SERVICE
                                    ? "no limit"
                                    : group.maxUnavailable());
                });
    }

    private void placements(String title, String column, List<Placement> placements, Function<Placement, String> name) {
        screen.table(
                title,
                column + "|STATUS|EXPECTED|REASON|SERVING",
                placements,
                placed -> asList(
                        name.apply(placed),
                        (placed.trouble() ? Tone.BAD : Tone.PLAIN).of(placed.status()),
                        placed.expected() ? "yes" : "no",
                        placed.reason(),
                        placed.serving().values().stream()
                                .mapToInt(Integer::intValue)
                                .sum()));
    }

    private static String standing(Placement placed) {
        return !placed.expected() ? "not expected" : placed.idle() ? "not serving" : placed.status();
    }

    private void runs(String title, String column, List<RunRow> runs, Function<RunRow, @Nullable String> where) {
        screen.table(
                title,
                "TASK|" + column + "|GROUP|STATE|RESTARTS|CREATED|ENDED|NOTE",
                runs,
                run -> asList(
                        Display.shortId(run.task()),
                        where.apply(run),
                        run.group() + (run.instance() == null ? "" : "[" + run.instance() + "]"),
                        (run.state() == TaskState.FAILED || run.state() == TaskState.LOST ? Tone.BAD : Tone.PLAIN)
                                .of(Display.label(run.state())),
                        run.restarts(),
                        ago(run.created()),
                        ago(run.ended()),
                        Stream.of(
                                        run.state() == TaskState.RUNNING && !run.serving() ? "not serving" : "",
                                        Objects.toString(run.reason(), ""),
                                        run.exitCode() == null ? "" : "exit " + run.exitCode(),
                                        run.oomKilled() ? "out of memory" : "",
                                        run.returned() ? "returned" : "")
                                .filter(note -> !note.isEmpty())
                                .collect(Collectors.joining(", "))));
    }

    private void queue(String title, List<JobStatsRow> jobs) {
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

    /** The first line has scrolled away by the end of a long report, and it is the one that must not be missed. */
    private void remind() {
        if (!freshness.live() && freshness.state() != Freshness.State.ENDED) {
            screen.line();
            screen.line(Tone.BAD.of("The data is not current: things may have changed since."));
        }
    }

    private Text condition(Condition condition) {
        Tone tone = switch (condition) {
            case ALERTING, OVER_BUDGET, FAILED -> Tone.BAD;
            case DEGRADED, UNKNOWN -> Tone.WARNING;
            case OK -> freshness.live() ? Tone.GOOD : Tone.PLAIN;
            case PENDING, SUCCEEDED, CANCELLED, STOPPED -> Tone.PLAIN;
        };
        return tone.of(condition.toString());
    }

    private static Text state(NodeSummary node) {
        return (node.trouble() ? Tone.BAD : node.outOfService() ? Tone.WARNING : Tone.PLAIN).of(node.state());
    }

    private String ago(@Nullable Instant time) {
        return time == null
                ? "-"
                : Display.duration(Duration.between(time, freshness.reference()))
                        + (freshness.live() ? " ago" : " before");
    }
}
