package dev.muster.view.web;

import dev.muster.log.read.Rows;
import dev.muster.log.row.ClientStatusRow;
import dev.muster.view.Display;
import dev.muster.view.report.JobOnNode;
import dev.muster.view.report.JobSummary;
import dev.muster.view.report.NodeSummary;
import dev.muster.view.report.Overview;
import dev.muster.view.web.Query.Slice;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A window on the job-by-node grid, with the worst jobs at the top and their worst nodes at the left.
 *
 * @param headings for each node, a name that is short and differs from every other node's
 * @param cells for each job, what it has on each node; null where it has nothing
 * @param nodeCounts for each job, the nodes where it has a row in the output, in this window or not
 */
record Grid(
        Slice<JobSummary> jobs,
        Slice<NodeSummary> nodes,
        List<String> headings,
        List<List<@Nullable JobOnNode>> cells,
        List<Integer> nodeCounts) {
    private static final int JOBS = 20;
    private static final int NODES = 24;

    /**
     * Builds one page of the grid. A search keeps a matching cell's job and node, a matching job with all its nodes,
     * and a matching node with all its jobs. The row and the column that the reader is at, {@code keepJob} and {@code
     * keepNode}, stay on the page when worse ones would push them off it.
     */
    static Grid of(Overview overview, Rows rows, Query query, Search search) {
        Set<String> foundNodes = overview.nodes().stream()
                .filter(node -> !search.byCount() && search.finds(node))
                .map(NodeSummary::node)
                .collect(Collectors.toSet());
        List<JobSummary> candidates = candidates(overview, rows, search, foundNodes);
        Slice<JobSummary> jobs = query.slice("jobs", candidates, JOBS)
                .keeping(candidates.stream()
                        .filter(job -> job.id().toString().equals(query.text("keepJob")))
                        .findAny());

        Set<String> columns = new HashSet<>(foundNodes);
        if (search.active()) {
            jobs.items().forEach(job -> columns.addAll(foundColumns(job, rows, search)));
        }
        Slice<NodeSummary> nodes = columns(
                overview.nodes().stream()
                        .filter(node -> columns.contains(node.node()))
                        .toList(),
                new NodeRanking(rows, jobs.items()),
                query);
        return new Grid(
                jobs,
                nodes,
                headings(nodes.items(), overview.nodes()),
                jobs.items().stream()
                        .map(job -> cells(job, nodes.items(), rows))
                        .toList(),
                jobs.items().stream()
                        .map(job -> rows.placements(job.id()).size())
                        .toList());
    }

    /** Only a typed search also finds the children that the overview leaves to their parent's line. */
    private static List<JobSummary> candidates(Overview overview, Rows rows, Search search, Set<String> foundNodes) {
        if (!search.active() || search.byCount()) {
            return overview.jobs().stream()
                    .filter(job -> !search.active() || search.finds(job))
                    .toList();
        }
        Predicate<ClientStatusRow> foundCell =
                row -> foundNodes.contains(row.node()) || search.finds(JobOnNode.of(row, rows));
        return JobSummary.of(rows, job -> true).stream()
                .filter(job -> search.finds(job)
                        || rows.placements(job.id()).stream().anyMatch(foundCell)
                        || outside(job, rows).anyMatch(search::finds))
                .toList();
    }

    /** Nodes are sorted by their problems only if they need several pages. Otherwise the columns stay in place. */
    private static Slice<NodeSummary> columns(List<NodeSummary> nodes, NodeRanking ranking, Query query) {
        if (nodes.size() <= NODES) {
            return query.slice("nodes", nodes, NODES).sorted(Comparator.comparing(NodeSummary::name));
        }
        return query.slice("nodes", ranking.inTurns(nodes), NODES)
                .keeping(nodes.stream()
                        .filter(node -> node.node().equals(query.text("keepNode")))
                        .findAny())
                .sorted(ranking.worstFirst());
    }

    /** Nodes that share a name, as a rebuilt one does with the one that it replaced, get their id too. */
    private static List<String> headings(List<NodeSummary> shown, List<NodeSummary> all) {
        Map<String, Long> named = Display.tally(all, NodeSummary::name);
        ShortNames names = new ShortNames(named.keySet());
        return shown.stream()
                .map(node -> names.of(node.name())
                        + (named.getOrDefault(node.name(), 0L) > 1 ? " " + Display.shortId(node.node()) : ""))
                .toList();
    }

    private static List<String> foundColumns(JobSummary job, Rows rows, Search search) {
        List<JobOnNode> cells = JobOnNode.ofJob(job.id(), rows);
        List<JobOnNode> found = cells.stream().filter(search::finds).toList();
        // A job's name can also occur in the reason of one of its cells, which must not hide the others.
        boolean whole = search.names(job) || (found.isEmpty() && search.finds(job));
        return (whole ? cells : found).stream().map(JobOnNode::node).toList();
    }

    private static Stream<JobOnNode> outside(JobSummary job, Rows rows) {
        return job.coverage() == null
                ? Stream.empty()
                : rows.nodes().keySet().stream().flatMap(node -> JobOnNode.outside(job.id(), node, rows).stream());
    }

    private static List<@Nullable JobOnNode> cells(JobSummary job, List<NodeSummary> nodes, Rows rows) {
        Map<String, ClientStatusRow> byNode = new HashMap<>();
        rows.placements(job.id()).forEach(row -> byNode.put(row.node(), row));
        List<@Nullable JobOnNode> cells = new ArrayList<>();
        for (NodeSummary node : nodes) {
            ClientStatusRow row = byNode.get(node.node());
            cells.add(
                    row == null
                            ? JobOnNode.outside(job.id(), node.node(), rows).orElse(null)
                            : JobOnNode.of(row, rows));
        }
        return cells;
    }
}
