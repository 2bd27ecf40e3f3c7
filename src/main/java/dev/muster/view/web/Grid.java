package dev.muster.view.web;

import dev.muster.log.read.Rows;
import dev.muster.log.row.ClientStatusRow;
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
 * @param cells for each job, what it has on each node; null where it has nothing
 * @param nodeCounts for each job, the nodes where it has a row in the output, in this window or not
 */
record Grid(
        Slice<JobSummary> jobs,
        Slice<NodeSummary> nodes,
        List<List<@Nullable JobOnNode>> cells,
        List<Integer> nodeCounts) {
    private static final int JOBS = 20;
    private static final int NODES = 24;

    /**
     * Builds one page of the grid. A search keeps a matching cell's job and node, a matching job with all its nodes,
     * and a matching node with all its jobs.
     */
    static Grid of(Overview overview, Rows rows, Query query, Search search) {
        Set<String> foundNodes = overview.nodes().stream()
                .filter(search::finds)
                .map(NodeSummary::node)
                .collect(Collectors.toSet());
        Predicate<ClientStatusRow> foundCell = row -> search.finds(JobOnNode.of(row, rows));
        List<JobSummary> candidates = !search.active()
                ? overview.jobs()
                : JobSummary.of(rows, job -> true).stream()
                        .filter(job -> search.finds(job)
                                || rows.placements(job.id()).stream()
                                        .anyMatch(foundCell.or(row -> foundNodes.contains(row.node())))
                                || outside(job, rows).anyMatch(search::finds))
                        .toList();
        Slice<JobSummary> jobs = query.slice("jobs", candidates, JOBS);

        Set<String> columns = new HashSet<>(foundNodes);
        Map<String, Integer> urgency = new HashMap<>();
        for (int i = 0; i < jobs.items().size(); i++) {
            JobSummary job = jobs.items().get(i);
            if (search.active()) {
                columns.addAll(foundColumns(job, rows, search));
            }
            rank(rows.placements(job.id()), rows, i, urgency);
        }
        List<NodeSummary> ordered = overview.nodes().stream()
                .filter(node -> columns.contains(node.node()))
                .sorted(Comparator.comparingInt(node -> urgency.getOrDefault(node.node(), Integer.MAX_VALUE)))
                .toList();
        // Nodes are sorted by their problems only if they need several pages. Otherwise the columns stay in place.
        Slice<NodeSummary> nodes = query.slice(
                "nodes",
                ordered.size() > NODES
                        ? ordered
                        : ordered.stream()
                                .sorted(Comparator.comparing(NodeSummary::name))
                                .toList(),
                NODES);
        return new Grid(
                jobs,
                nodes,
                jobs.items().stream()
                        .map(job -> cells(job, nodes.items(), rows))
                        .toList(),
                jobs.items().stream()
                        .map(job -> rows.placements(job.id()).size())
                        .toList());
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

    /**
     * Orders the nodes: one with a problem from each job in turn, so that no job fills the first page alone, then the
     * rest.
     */
    private static void rank(List<ClientStatusRow> placements, Rows rows, int row, Map<String, Integer> urgency) {
        int troubled = 0;
        int others = rows.nodes().size();
        List<ClientStatusRow> byName = new ArrayList<>(placements);
        byName.sort(Comparator.comparing(placed -> rows.nodeName(placed.node())));
        for (ClientStatusRow placed : byName) {
            int turn = JobOnNode.trouble(placed, rows) ? troubled++ : others++;
            urgency.merge(placed.node(), turn * JOBS + row, Math::min);
        }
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
