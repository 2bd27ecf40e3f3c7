package dev.muster.view.web;

import dev.muster.log.read.Cluster;
import dev.muster.log.read.Freshness;
import dev.muster.log.read.KnownNode;
import dev.muster.log.read.RecentRuns;
import dev.muster.log.read.Rows;
import dev.muster.log.read.SlaTable;
import dev.muster.log.read.Snapshot;
import dev.muster.log.row.DeviceRow;
import dev.muster.log.row.DeviceRowBuilder;
import dev.muster.log.row.MaintenanceRow;
import dev.muster.log.row.ParentRow;
import dev.muster.log.row.RunRow;
import dev.muster.log.row.ViolationRow;
import dev.muster.state.cluster.JobId;
import dev.muster.view.Display;
import dev.muster.view.explain.Explanation;
import dev.muster.view.explain.RuleEntry;
import dev.muster.view.report.DeviceHealth;
import dev.muster.view.report.Episodes;
import dev.muster.view.report.JobReport;
import dev.muster.view.report.NodeReport;
import dev.muster.view.report.NodeSummary;
import dev.muster.view.report.Overview;
import dev.muster.view.report.RunSummary;
import dev.muster.view.report.WindowSummary;
import dev.muster.view.sla.SlaStrips;
import dev.muster.view.web.Query.Slice;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the page asks for: the state of every cluster, and one view of one of them. */
record PageData(List<Tab> clusters, String cluster, Freshness freshness, String view, Map<String, ?> data) {
    private static final int VIOLATIONS = 6;
    private static final int EPISODES = 10;
    private static final int ROWS = 20;

    record Tab(String name, Freshness freshness, long violations) {}

    /** An episode, with the names that people know. */
    record Episode(String subject, String summary, ViolationRow row) {}

    /** A run, with the name of its job. */
    record Run(String title, String note, RunRow row) {}

    /** One page of an {@link Explanation}, the most pressing rule first. */
    record Explained(@Nullable String doubt, List<String> notes, Slice<RuleEntry> entries) {}

    static PageData of(Snapshot snapshot, RecentRuns runs, SlaTable sla, Query query, Instant now) {
        List<Tab> tabs = snapshot.clusters().stream()
                .map(each -> new Tab(each.name(), snapshot.freshness(each, now), openViolations(each)))
                .toList();
        Target target = Target.of(snapshot, runs, query);
        Cluster cluster = target.cluster();
        Freshness freshness = snapshot.freshness(cluster, now).withRunsOf(cluster);
        Rows rows = cluster.rows();
        BiFunction<String, Map<String, ?>, PageData> page =
                (view, data) -> new PageData(tabs, cluster.name(), freshness, view, data);
        if (target instanceof Target.OneJob one) {
            return page.apply(
                    "job",
                    job(
                            JobReport.of(cluster, freshness, one.job(), runs),
                            Explanation.ofJob(cluster, freshness, one.job()),
                            SlaStrips.of(sla, cluster, one.job()),
                            rows,
                            query));
        }
        if (target instanceof Target.OneNode one) {
            return page.apply(
                    "node",
                    node(
                            NodeReport.of(cluster, freshness, one.node(), runs),
                            Explanation.ofNode(cluster, freshness, one.node()),
                            one.node(),
                            rows,
                            query));
        }
        if (target instanceof Target.Missing missing) {
            Slice<Map<String, String>> choices = query.slice("choices", missing.choices(), ROWS);
            return page.apply("missing", Map.of("kind", missing.kind(), "name", missing.name(), "choices", choices));
        }
        return page.apply("overview", overview(Overview.of(cluster, freshness), cluster, runs, query));
    }

    static long openViolations(Cluster cluster) {
        return cluster.rows().episodes().stream().filter(Rows::open).count();
    }

    private static Map<String, ?> overview(Overview overview, Cluster cluster, RecentRuns runs, Query query) {
        Rows rows = cluster.rows();
        Search search = new Search(query.text("q"), rows, overview.freshness().reference());
        List<ViolationRow> violations =
                overview.violations().stream().filter(search::finds).toList();
        List<NodeSummary> nodes = overview.nodes().stream()
                .filter(node -> search.active() ? search.finds(node) : node.outOfService())
                .toList();
        List<ParentRow> parents =
                overview.parents().stream().filter(search::finds).toList();
        List<DeviceRow> devices =
                overview.devices().stream().filter(search::finds).toList();
        Map<String, Object> data = new HashMap<>();
        data.put("rules", tally(overview.violations(), episode -> Display.label(episode.rule())));
        data.put("conditions", tally(overview.jobs(), job -> job.condition().toString()));
        data.put("nodeStates", tally(overview.nodes(), NodeSummary::kind));
        data.put(
                "deviceStates",
                tally(
                        overview.devices(),
                        device -> DeviceHealth.of(device, rows).toString()));
        data.put("violations", episodes("violations", violations, VIOLATIONS, rows, query));
        data.put("timeline", timeline(episode -> !search.byCount() && search.finds(episode), rows, query));
        data.put(
                "windows",
                windows(
                        overview.maintenance().stream().filter(search::finds).toList(),
                        rows,
                        overview.freshness(),
                        query));
        data.put("grid", Grid.of(overview, rows, query, search));
        data.put("nodes", query.slice("listed", nodes, EPISODES));
        data.put("parents", query.slice("parents", parents, EPISODES));
        data.put("devices", devices(devices, EPISODES, rows, query));
        if (search.active()) {
            data.put("search", query.text("q").strip());
            data.put(
                    "runs",
                    runs(
                            "runs",
                            RunSummary.failedFirst(cluster, runs, search::finds),
                            rows,
                            overview.freshness(),
                            query));
        }
        return data;
    }

    private static Map<String, ?> job(
            JobReport report, Explanation explanation, SlaStrips sla, Rows rows, Query query) {
        JobId id = new JobId(report.namespace(), report.job());
        Set<ViolationRow> open = Set.copyOf(report.violations());
        Map<String, @Nullable Object> data = new HashMap<>();
        data.put("namespace", report.namespace());
        data.put("title", report.title());
        data.put("summary", report.summary());
        data.put(
                "deployment",
                report.summary() == null
                        ? null
                        : Display.deployment(report.summary().stats()));
        data.put("parent", report.parent());
        data.put("sla", sla);
        data.put("explanation", explained(explanation, query));
        data.put("windows", windows(report.maintenance(), rows, report.freshness(), query));
        data.put("violations", episodes("violations", report.violations(), VIOLATIONS, rows, query));
        data.put(
                "timeline", timeline(episode -> Episodes.concerns(episode, id) || open.contains(episode), rows, query));
        data.put("placements", query.slice("placements", report.nodes(), ROWS));
        data.put("children", query.slice("children", report.children(), ROWS));
        data.put("devices", devices(report.devices(), ROWS, rows, query));
        data.put("runs", runs("runs", report.runs(), rows, report.freshness(), query));
        data.put("childRuns", runs("childRuns", report.childRuns(), rows, report.freshness(), query));
        return data;
    }

    private static Map<String, ?> node(
            NodeReport report, Explanation explanation, KnownNode node, Rows rows, Query query) {
        return Map.of(
                "summary", report.summary(),
                "explanation", explained(explanation, query),
                "violations", episodes("violations", report.violations(), VIOLATIONS, rows, query),
                "timeline", timeline(episode -> Episodes.concerns(episode, node, rows), rows, query),
                "placements", query.slice("placements", report.jobs(), ROWS),
                "runs", runs("runs", report.runs(), rows, report.freshness(), query),
                "devices", devices(report.devices(), ROWS, rows, query));
    }

    private static Explained explained(Explanation explanation, Query query) {
        List<RuleEntry> entries = explanation.rules().stream()
                .sorted(Comparator.comparing(RuleEntry::state))
                .toList();
        return new Explained(explanation.doubt(), explanation.notes(), query.slice("rules", entries, EPISODES));
    }

    private static Slice<Episode> timeline(Predicate<ViolationRow> wanted, Rows rows, Query query) {
        return episodes("timeline", Episodes.matching(rows, wanted).toList(), EPISODES, rows, query);
    }

    private static Slice<Episode> episodes(String name, List<ViolationRow> all, int size, Rows rows, Query query) {
        return query.slice(name, all, size)
                .map(episode -> new Episode(Episodes.subject(episode, rows), Episodes.summary(episode, rows), episode));
    }

    private static Slice<WindowSummary> windows(List<MaintenanceRow> all, Rows rows, Freshness freshness, Query query) {
        return query.slice("windows", WindowSummary.of(all, rows, freshness.reference()), VIOLATIONS);
    }

    private static Slice<Run> runs(String name, List<RunRow> all, Rows rows, Freshness freshness, Query query) {
        return query.slice(name, all, ROWS)
                .map(run ->
                        new Run(rows.jobName(RunSummary.job(run)), RunSummary.note(run, freshness.reference()), run));
    }

    private static Slice<DeviceRow> devices(List<DeviceRow> all, int size, Rows rows, Query query) {
        return query.slice("devices", all, size)
                .map(device -> DeviceRowBuilder.builder(device)
                        .nodeName(rows.nodeName(device.node()))
                        .healthy(DeviceHealth.of(device, rows) == DeviceHealth.UNKNOWN ? null : device.healthy())
                        .build());
    }

    /** Counts the items by kind. It gives a list of pairs, because a JSON object would lose their order. */
    private static <T> List<List<?>> tally(List<T> items, Function<T, String> kind) {
        return Display.tally(items, kind).entrySet().stream()
                .<List<?>>map(count -> List.of(count.getKey(), count.getValue()))
                .toList();
    }
}
