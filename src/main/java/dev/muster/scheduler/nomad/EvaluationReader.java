package dev.muster.scheduler.nomad;

import dev.muster.input.Fields;
import dev.muster.input.Projection;
import dev.muster.input.update.SchedulerText;
import dev.muster.state.cluster.PlacementFailure;
import dev.muster.state.nomad.Evaluation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads an evaluation, and puts its placement metrics into words. */
public final class EvaluationReader {
    static final Projection PROJECTION = Projection.of(
                    "Namespace", "JobID", "ID", "Status", "TriggeredBy", "CreateIndex", "NodeID", "WaitUntil")
            .with(
                    "FailedTGAllocs",
                    Projection.mapOf(Projection.of(
                            "NodesEvaluated", "DimensionExhausted", "ConstraintFiltered", "QuotaExhausted")));

    /** Nomad's count of the nodes that it skipped because a constraint had ruled out one like them. */
    private static final String LIKE_ANOTHER = "computed class ineligible";

    private EvaluationReader() {}

    /** Whether it is or was blocked or delayed. All others run at once, and carry no reason for a pending task. */
    static boolean matters(Fields evaluation) {
        return evaluation.get("Status").is("blocked")
                || evaluation.get("TriggeredBy").is("queued-allocs")
                || Values.time(evaluation.get("WaitUntil")) != null;
    }

    public static Evaluation read(Fields evaluation, long version) {
        Fields status = evaluation.get("Status");
        return new Evaluation(
                evaluation.get("ID").id(),
                version,
                evaluation.get("CreateIndex").whole(0),
                status.is("blocked") ? failures(evaluation) : List.of(),
                status.is("pending") ? Values.time(evaluation.get("WaitUntil")) : null);
    }

    private static List<PlacementFailure> failures(Fields evaluation) {
        // Only a system or sysbatch job's blocked evaluation has a node.
        String node = evaluation.get("NodeID").nonEmpty();
        List<PlacementFailure> failures = new ArrayList<>();
        new TreeMap<>(evaluation.get("FailedTGAllocs").entries()).forEach((group, metrics) -> {
            String message = SchedulerText.message(String.join(", ", obstacles(metrics, node == null)));
            if (message != null) {
                failures.add(new PlacementFailure(group, node, message));
            }
        });
        return failures;
    }

    /** Exhausted resources are listed first: those nodes passed every constraint, so they are the likely fix. */
    private static List<String> obstacles(Fields metrics, boolean countNodes) {
        List<String> obstacles = new ArrayList<>();
        metrics.get("QuotaExhausted").items().forEach(limit -> obstacles.add("quota: " + limit.prose()));
        for (Map.Entry<String, Fields> dimension : commonestFirst(metrics.get("DimensionExhausted"))) {
            // A name such as "network: port collision" already says what is wrong.
            String name = dimension.getKey();
            obstacles.add((name.contains(":") ? name : name + " exhausted")
                    + (countNodes ? " on " + nodes(dimension.getValue()) : ""));
        }
        for (Map.Entry<String, Fields> filter : commonestFirst(metrics.get("ConstraintFiltered"))) {
            obstacles.add(nodes(filter.getValue()) + " ruled out by " + filter.getKey());
        }
        if (obstacles.isEmpty() && metrics.get("NodesEvaluated").whole(0) == 0) {
            obstacles.add("no node of its datacenters and pool is ready and eligible");
        }
        return obstacles;
    }

    private static List<Map.Entry<String, Fields>> commonestFirst(Fields nodeCounts) {
        return nodeCounts.entries().entrySet().stream()
                .sorted(Comparator.comparing((Map.Entry<String, Fields> entry) ->
                                entry.getKey().equals(LIKE_ANOTHER))
                        .thenComparingLong(entry -> -entry.getValue().whole(0))
                        .thenComparing(Map.Entry::getKey))
                .toList();
    }

    private static String nodes(Fields count) {
        return count.whole(0) == 1 ? "1 node" : count.whole(0) + " nodes";
    }
}
