package dev.muster.view.web;

import static java.util.Objects.requireNonNull;

import dev.muster.output.row.DeviceRow;
import dev.muster.output.row.DeviceRowBuilder;
import dev.muster.output.row.ParentRow;
import dev.muster.output.row.RunRow;
import dev.muster.output.row.ViolationRow;
import dev.muster.state.JobId;
import dev.muster.view.Display;
import dev.muster.view.read.Cluster;
import dev.muster.view.read.Freshness;
import dev.muster.view.read.KnownNode;
import dev.muster.view.read.RecentRuns;
import dev.muster.view.read.Rows;
import dev.muster.view.read.Snapshot;
import dev.muster.view.report.Episodes;
import dev.muster.view.report.JobReport;
import dev.muster.view.report.NodeReport;
import dev.muster.view.report.NodeSummary;
import dev.muster.view.report.Overview;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    record Run(String title, RunRow row) {}

    static PageData of(Snapshot snapshot, RecentRuns runs, Query query, Instant now) {
        List<Tab> tabs = snapshot.clusters().stream()
                .map(each -> new Tab(each.name(), snapshot.freshness(each, now), openViolations(each)))
                .toList();
        Cluster cluster = snapshot.clusters().stream()
                .max(Comparator.comparing((Cluster each) -> each.name().equals(query.text("cluster")))
                        .thenComparingLong(PageData::openViolations))
                .orElseThrow();
        Freshness freshness = snapshot.freshness(cluster, now);
        Rows rows = cluster.rows();
        BiFunction<String, Map<String, ?>, PageData> page =
                (view, data) -> new PageData(tabs, cluster.name(), freshness, view, data);
        JobId job = new JobId(query.text("namespace"), query.text("job"));
        if (rows.jobs().containsKey(job) || rows.parents().containsKey(job)) {
            return page.apply("job", job(JobReport.of(cluster, freshness, job, runs), rows, query));
        }
        KnownNode node = rows.nodes().get(query.text("node"));
        if (node != null) {
            return page.apply("node", node(NodeReport.of(cluster, freshness, node, runs), rows, query));
        }
        String missing = query.text("job") + query.text("node");
        return missing.isEmpty()
                ? page.apply("overview", overview(Overview.of(cluster, freshness), rows, query))
                : page.apply("missing", Map.of("name", missing));
    }

    private static long openViolations(Cluster cluster) {
        return cluster.rows().episodes().stream().filter(Rows::open).count();
    }

    private static Map<String, ?> overview(Overview overview, Rows rows, Query query) {
        Predicate<ViolationRow> found = episode -> !query.searches()
                || query.finds(
                        Episodes.subject(episode, rows),
                        Episodes.summary(episode, rows),
                        Display.label(episode.rule()),
                        episode.node());
        List<NodeSummary> nodes = overview.nodes().stream()
                .filter(node -> query.searches() ? query.finds(node) : node.outOfService())
                .toList();
        List<ParentRow> parents = overview.parents().stream()
                .filter(parent -> query.finds(parent.namespace() + "/" + parent.parent()))
                .toList();
        return Map.of(
                "rules", tally(overview.violations(), episode -> Display.label(episode.rule())),
                "conditions", tally(overview.jobs(), job -> job.condition().toString()),
                "nodeStates", tally(overview.nodes(), NodeSummary::kind),
                "violations",
                        episodes(
                                "violations",
                                overview.violations().stream().filter(found).toList(),
                                VIOLATIONS,
                                rows,
                                query),
                "timeline", timeline(found, rows, query),
                "grid", Grid.of(overview, rows, query),
                "nodes", query.slice("listed", nodes, EPISODES),
                "parents", query.slice("parents", parents, EPISODES));
    }

    private static Map<String, ?> job(JobReport report, Rows rows, Query query) {
        JobId id = new JobId(report.namespace(), report.job());
        Map<String, @Nullable Object> data = new HashMap<>();
        data.put("title", report.title());
        data.put("summary", report.summary());
        data.put("parent", report.parent());
        data.put("violations", episodes("violations", report.violations(), VIOLATIONS, rows, query));
        data.put("timeline", timeline(episode -> Episodes.concerns(episode, id), rows, query));
        data.put("placements", query.slice("placements", report.nodes(), ROWS));
        data.put("children", query.slice("children", report.children(), ROWS));
        data.put("devices", devices(report.devices(), rows, query));
        data.put("runs", runs(report.runs(), rows, query));
        return data;
    }

    private static Map<String, ?> node(NodeReport report, Rows rows, Query query) {
        KnownNode node = requireNonNull(rows.nodes().get(report.summary().node()));
        return Map.of(
                "summary", report.summary(),
                "violations", episodes("violations", report.violations(), VIOLATIONS, rows, query),
                "timeline", timeline(episode -> Episodes.concerns(episode, node), rows, query),
                "placements", query.slice("placements", report.jobs(), ROWS),
                "runs", runs(report.runs(), rows, query),
                "devices", devices(report.devices(), rows, query));
    }

    private static Slice<Episode> timeline(Predicate<ViolationRow> wanted, Rows rows, Query query) {
        return episodes("timeline", rows.episodes().stream().filter(wanted).toList(), EPISODES, rows, query);
    }

    private static Slice<Episode> episodes(String name, List<ViolationRow> all, int size, Rows rows, Query query) {
        return query.slice(name, all, size)
                .map(episode -> new Episode(Episodes.subject(episode, rows), Episodes.summary(episode, rows), episode));
    }

    private static Slice<Run> runs(List<RunRow> all, Rows rows, Query query) {
        return query.slice("runs", all, ROWS)
                .map(run -> new Run(rows.jobName(new JobId(run.namespace(), run.job())), run));
    }

    private static Slice<DeviceRow> devices(List<DeviceRow> all, Rows rows, Query query) {
        return query.slice("devices", all, ROWS)
                .map(device -> DeviceRowBuilder.builder(device)
                        .nodeName(rows.nodeName(device.node()))
                        .build());
    }

    /** Counts the items by kind. It gives a list of pairs, because a JSON object would lose their order. */
    private static <T> List<List<?>> tally(List<T> items, Function<T, String> kind) {
        return Display.tally(items, kind).entrySet().stream()
                .<List<?>>map(count -> List.of(count.getKey(), count.getValue()))
                .toList();
    }
}
