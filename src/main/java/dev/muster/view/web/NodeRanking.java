package dev.muster.view.web;

import dev.muster.log.read.Rows;
import dev.muster.log.row.ClientStatusRow;
import dev.muster.view.report.JobOnNode;
import dev.muster.view.report.JobSummary;
import dev.muster.view.report.NodeSummary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Orders the grid's columns for the jobs that it shows. */
final class NodeRanking {
    private final Rows rows;
    private final List<JobSummary> jobs;
    private final Map<String, Integer> jobsInTrouble = new HashMap<>();

    NodeRanking(Rows rows, List<JobSummary> jobs) {
        this.rows = rows;
        this.jobs = jobs;
        jobs.stream()
                .flatMap(job -> rows.placements(job.id()).stream())
                .filter(placed -> JobOnNode.trouble(placed, rows))
                .forEach(placed -> jobsInTrouble.merge(placed.node(), 1, Integer::sum));
    }

    /** Nodes that are in trouble themselves, then those on which the most jobs are, then by name. */
    Comparator<NodeSummary> worstFirst() {
        return Comparator.comparing((NodeSummary node) -> !node.trouble())
                .thenComparingInt(node -> -jobsInTrouble.getOrDefault(node.node(), 0))
                .thenComparing(NodeSummary::name);
    }

    /**
     * The order in which nodes get a place on the pages. The nodes in trouble and each job's problems take turns, so
     * that neither a lost rack nor one job fills the first page alone. Then the jobs' other nodes take turns.
     */
    List<NodeSummary> inTurns(List<NodeSummary> nodes) {
        List<NodeSummary> sorted = nodes.stream().sorted(worstFirst()).toList();
        Map<String, NodeSummary> byId =
                nodes.stream().collect(Collectors.toMap(NodeSummary::node, Function.identity()));
        List<List<NodeSummary>> problems = new ArrayList<>();
        List<List<NodeSummary>> others = new ArrayList<>();
        problems.add(sorted.stream().filter(NodeSummary::trouble).toList());
        for (JobSummary job : jobs) {
            Map<Boolean, List<ClientStatusRow>> placements = rows.placements(job.id()).stream()
                    .collect(Collectors.partitioningBy(placed -> JobOnNode.trouble(placed, rows)));
            placements.forEach((trouble, placed) -> (trouble ? problems : others)
                    .add(placed.stream()
                            .map(row -> byId.get(row.node()))
                            .filter(Objects::nonNull)
                            .sorted(worstFirst())
                            .toList()));
        }
        Map<String, NodeSummary> order = new LinkedHashMap<>();
        for (List<List<NodeSummary>> queues : List.of(problems, others, List.of(sorted))) {
            int turns = queues.stream().mapToInt(List::size).max().orElse(0);
            for (int turn = 0; turn < turns; turn++) {
                for (List<NodeSummary> queue : queues) {
                    if (turn < queue.size()) {
                        order.putIfAbsent(queue.get(turn).node(), queue.get(turn));
                    }
                }
            }
        }
        return List.copyOf(order.values());
    }
}
