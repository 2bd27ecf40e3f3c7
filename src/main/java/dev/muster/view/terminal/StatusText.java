package dev.muster.view.terminal;

import static java.util.Arrays.asList;

import dev.muster.log.read.Cluster;
import dev.muster.log.read.Freshness;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.NodeRow;
import dev.muster.log.row.RunRow;
import dev.muster.view.Display;
import dev.muster.view.report.JobOnNode;
import dev.muster.view.report.JobReport;
import dev.muster.view.report.JobSummary;
import dev.muster.view.report.NodeReport;
import dev.muster.view.report.NodeSummary;
import dev.muster.view.report.Overview;
import dev.muster.view.report.QueueReport;
import dev.muster.view.report.RunSummary;
import dev.muster.view.terminal.Text.Tone;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lays out the reports of one cluster. */
final class StatusText {

    private final Screen screen;
    private final Cluster cluster;
    private final Freshness freshness;
    private final boolean past;
    private final StatusTables tables;
    private final ViolationText violations;

    /** With {@code past}, the reports are about a time that was asked for, and not about now. */
    StatusText(Screen screen, Cluster cluster, Freshness freshness, boolean past) {
        this.screen = screen;
        this.cluster = cluster;
        this.freshness = freshness;
        this.past = past;
        this.violations = new ViolationText(screen, cluster.rows(), freshness, past);
        this.tables = new StatusTables(screen, freshness);
    }

    void print(Overview overview) {
        screen.freshness(cluster.name(), freshness);
        violations.print(overview.violations());
        tables.windows(overview.maintenance(), cluster.rows());
        tables.jobs(
                "Jobs: "
                        + Display.counts(overview.jobs(), job -> job.condition().toString()),
                overview.jobs());
        tables.parents(overview.parents());
        tables.nodes(overview.nodes());
        new DeviceTables(screen, cluster.rows()).overview(overview.devices());
        warnIfStale();
    }

    void print(JobReport report) {
        screen.freshness(cluster.name(), freshness);
        screen.heading("Job " + report.title());
        JobSummary summary = report.summary();
        if (summary != null) {
            facts(summary);
        } else if (report.parent() != null) {
            screen.line("children: ", JobSummary.describe(report.parent()));
        } else {
            screen.line(
                    freshness.state() == Freshness.State.UNKNOWN
                            ? "Only its runs and violations are known."
                            : "The job was removed.");
        }
        violations.print(report.violations());
        tables.windows(report.maintenance(), cluster.rows());
        if (summary != null) {
            tables.groups(summary);
        }
        tables.placements(
                "Nodes: " + Display.counts(report.nodes(), JobOnNode::standing),
                "NODE",
                report.nodes(),
                JobOnNode::nodeName);
        tables.jobs("Children, the latest first", report.children());
        tables.childRuns(report.childRuns(), cluster.rows());
        tables.runs("Recent runs", "NODE", report.runs(), RunRow::nodeName);
        new DeviceTables(screen, cluster.rows()).list("Devices", report.devices());
        warnIfStale();
    }

    void print(NodeReport report) {
        screen.freshness(cluster.name(), freshness);
        NodeSummary node = report.summary();
        screen.heading("Node " + node.name());
        Map<String, @Nullable Object> facts = new LinkedHashMap<>();
        facts.put("ID", node.node());
        NodeRow details = node.details();
        if (details != null) {
            facts.put(freshness.live() ? "Status" : "Last status", StatusTables.state(node));
            facts.put("Datacenter", details.datacenter());
            facts.put("Pool", details.pool());
            facts.put("Active tasks", details.activeTasks());
        } else if (freshness.state() != Freshness.State.PARTIAL) {
            facts.put("Status", "not reported by the scheduler");
        }
        facts(facts);
        violations.print(report.violations());
        tables.placements(
                "Jobs: " + Display.counts(report.jobs(), JobOnNode::standing), "JOB", report.jobs(), JobOnNode::title);
        tables.runs("Tasks", "JOB", report.runs(), run -> cluster.rows().jobName(RunSummary.job(run)));
        new DeviceTables(screen, cluster.rows()).print(report.devices());
        warnIfStale();
    }

    void print(QueueReport report) {
        screen.freshness(cluster.name(), freshness);
        screen.heading("Queue " + report.queue());
        screen.line(report.queued().size() + " queued, " + report.started().size() + " started");
        tables.queue("Queued, in scheduling order (" + report.order() + ")", report.queued());
        tables.queue("Started", report.started());
        warnIfStale();
    }

    private void facts(JobSummary summary) {
        JobStatsRow job = summary.stats();
        Map<String, @Nullable Object> facts = new LinkedHashMap<>();
        facts.put("ID", job.name() == null ? null : job.job());
        facts.put("Type", Display.label(job.type()));
        facts.put("Version", job.specVersion());
        facts.put(freshness.live() ? "State" : "Last state", tables.condition(summary.condition()));
        facts.put("Note", summary.note().isEmpty() ? null : summary.note());
        facts.put("Deployment", Display.deployment(job));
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

    /** Repeats the warning about stale data at the end, since the first line of a long report has scrolled away. */
    private void warnIfStale() {
        String warning = switch (freshness.state()) {
            case LIVE, ENDED, PAST -> null;
            case PARTIAL -> "Some rows are left out: what they held at that time is not known.";
            case CATCHING_UP, STALE, UNKNOWN ->
                past
                        ? "This is what Muster knew then: things may have been otherwise."
                        : "The data is not current: things may have changed since.";
        };
        if (warning != null) {
            screen.line();
            screen.line(Tone.BAD.of(warning));
        }
    }
}
