package dev.muster.scheduler.nomad;

import dev.muster.input.update.SchedulerText;
import dev.muster.state.cluster.PlacementFailure;
import dev.muster.state.nomad.Evaluation;
import dev.muster.state.nomad.JobNote;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps and queries {@link JobNote#evaluations}, the evaluations of one job that are blocked or delayed. */
final class Evaluations {
    /** Bounds the job's note. A job has one blocked evaluation, and one for each batch of failures that backs off. */
    private static final int MAX_WAITING = 32;

    private Evaluations() {}

    /** Adds newer reports, and forgets the evaluations that have run or that a listing lacks. */
    static JobNote update(JobNote note, List<Evaluation> reports, @Nullable Long completeTo) {
        Map<String, Evaluation> byId = new HashMap<>();
        for (Evaluation known : note.evaluations()) {
            if (completeTo == null || known.version() > completeTo) {
                byId.put(known.id(), known);
            }
        }
        for (Evaluation report : reports) {
            byId.merge(report.id(), report, (known, next) -> next.version() >= known.version() ? next : known);
        }
        List<Evaluation> waiting = byId.values().stream()
                .filter(evaluation -> evaluation.waits() && evaluation.createIndex() >= note.createIndex())
                .sorted(Comparator.comparingLong(Evaluation::createIndex)
                        .thenComparing(Evaluation::id)
                        .reversed())
                .limit(MAX_WAITING)
                .toList();
        return note.edit().evaluations(waiting).build();
    }

    /** The newest failure of each group and node. Nomad blocks a new evaluation before it ends the old one. */
    static List<PlacementFailure> failures(JobNote note) {
        Map<List<@Nullable String>, PlacementFailure> newest = new LinkedHashMap<>();
        for (Evaluation evaluation : note.evaluations()) {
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
    static @Nullable Instant waitUntil(JobNote note, String id) {
        return note.evaluations().stream()
                .filter(evaluation -> evaluation.id().equals(id))
                .findFirst()
                .map(Evaluation::waitUntil)
                .orElse(null);
    }
}
