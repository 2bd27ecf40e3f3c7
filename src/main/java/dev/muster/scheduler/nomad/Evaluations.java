package dev.muster.scheduler.nomad;

import dev.muster.input.update.SchedulerText;
import dev.muster.state.cluster.PlacementFailure;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The evaluations of one job that wait.
 *
 * @param waiting newest first
 */
record Evaluations(List<Evaluation> waiting) {
    static final Evaluations NONE = new Evaluations(List.of());

    /** Bounds the job's note. A job has one blocked evaluation, and one for each batch of failures that backs off. */
    private static final int MAX_WAITING = 32;

    /** Adds newer reports, and forgets the evaluations that have run or that a listing lacks. */
    Evaluations with(List<Evaluation> reports, @Nullable Long completeTo, long jobCreateIndex) {
        Map<String, Evaluation> byId = new HashMap<>();
        for (Evaluation known : waiting) {
            if (completeTo == null || known.version() > completeTo) {
                byId.put(known.id(), known);
            }
        }
        for (Evaluation report : reports) {
            byId.merge(report.id(), report, (known, next) -> next.version() >= known.version() ? next : known);
        }
        return new Evaluations(byId.values().stream()
                .filter(evaluation -> evaluation.waits() && evaluation.createIndex() >= jobCreateIndex)
                .sorted(Comparator.comparingLong(Evaluation::createIndex)
                        .thenComparing(Evaluation::id)
                        .reversed())
                .limit(MAX_WAITING)
                .toList());
    }

    /** The newest word on each group and node. Nomad blocks a new evaluation before it ends the old one. */
    List<PlacementFailure> failures() {
        Map<List<@Nullable String>, PlacementFailure> newest = new LinkedHashMap<>();
        for (Evaluation evaluation : waiting) {
            for (PlacementFailure failure : evaluation.failures()) {
                newest.putIfAbsent(Arrays.asList(failure.group(), failure.node()), failure);
                // Nomad gives a system job's reason only for the first node that refuses it.
                newest.putIfAbsent(
                        Arrays.asList(failure.group(), null),
                        new PlacementFailure(
                                failure.group(), null, SchedulerText.cut("on another node: " + failure.message())));
            }
        }
        return newest.values().stream().limit(PlacementFailure.MAX_PER_JOB).toList();
    }

    /** When this evaluation will run, if it is known to wait for that. */
    @Nullable
    Instant waitUntil(String id) {
        return waiting.stream()
                .filter(evaluation -> evaluation.id().equals(id))
                .findFirst()
                .map(Evaluation::waitUntil)
                .orElse(null);
    }
}
