package dev.muster.scheduler.muster;

import dev.muster.input.Decoded;
import dev.muster.input.Fields;
import dev.muster.input.Projection;
import dev.muster.input.update.JournalEntry.Kind;
import dev.muster.input.update.Update;
import dev.muster.log.row.StreamName;
import dev.muster.state.cluster.Budget;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.Node;
import dev.muster.state.cluster.Outcome;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.UpdatePhase;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a journal's line has beyond a sender's update: the facts that only a scheduler's own format or a snapshot
 * gives. They count in no other line, where a sender may use the same names for fields that Muster ignores.
 */
final class JournalLines {
    static final Projection PROJECTION = Projection.of("stream", "reportedAt", "partial", "carried", "lost", "baseline")
            .and(Projection.of("inferred", "release", "maxUnavailable", "minAvailable", "updatesUnreported"))
            .and(Projection.of("launchIndex", "queued", "outcome", "ended", "changed", "timeToServe", "joinIndex"));

    private JournalLines() {}

    static boolean isOne(Fields line) {
        return StreamName.JOURNAL.toString().equals(line.get("stream").json().textValue());
    }

    /** Reads a line that holds no update, and returns false for any other. */
    static boolean readMarker(Fields line, Decoded out) {
        boolean blind = line.get("kind").is("blind");
        if (!blind && !line.get("kind").is("expiry")) {
            return false;
        }
        Instant time = line.get("time").time();
        if (blind) {
            Kind end = line.get("lost").bool(false) ? Kind.TRUSTED_AFTER_LOSS : Kind.TRUSTED;
            out.changeTrust(line.get("deleted").bool(false) ? end : Kind.BLIND);
        }
        out.saw(time);
        return true;
    }

    /** The time that orders an update's versions. Its {@code time} is that of the clock when it was applied. */
    static Instant reportedAt(Fields line, Instant time) {
        return line.get("reportedAt").present() ? line.get("reportedAt").time() : time;
    }

    static Update complete(Update update, Fields line) {
        boolean carried = line.get("carried").bool(false);
        boolean baseline = carried || line.get("baseline").bool(false);
        Update whole = update;
        if (update.job() != null && !update.job().deleted()) {
            whole = Update.of(job(update.job(), line, baseline));
        } else if (update.task() != null) {
            whole = Update.of(task(update.task(), line, baseline));
        } else if (update.node() != null) {
            whole = Update.of(node(update.node(), line));
        }
        // A compaction may have dropped the rest of the change.
        return line.get("partial").bool(false) && !carried ? whole.asPartial() : whole;
    }

    private static Job job(Job job, Fields line, boolean baseline) {
        List<Fields> groups = line.get("groups").items();
        return job.edit()
                .status(line.get("inferred").bool(false) ? null : job.status())
                .release(line.get("release").orNull(Fields::whole))
                .groups(IntStream.range(0, groups.size())
                        .mapToObj(i -> group(job.groups().get(i), groups.get(i)))
                        .toList())
                .budget(budget(line))
                .updatePhase(line.get("updatesUnreported").bool(false) ? UpdatePhase.UNREPORTED : job.updatePhase())
                .launched(line.get("launchIndex").orNull(Fields::whole))
                .queued(line.get("queued").orNull(Fields::bool))
                .outcome(line.get("outcome").oneOfOrNull(Outcome.class))
                .ended(line.get("ended").orNull(Fields::time))
                .baseline(baseline)
                .build();
    }

    private static Group group(Group group, Fields fields) {
        return new Group(
                group.name(),
                group.count(),
                budget(fields),
                group.constraints(),
                group.requirements(),
                group.healthyDeadlineMillis(),
                group.migrateMaxParallel(),
                fields.get("resources").present() ? group.resources() : null);
    }

    private static @Nullable Budget budget(Fields owner) {
        Budget kept = owner.get("minAvailable").orNull(MusterJobs::budget);
        if (kept == null) {
            return owner.get("maxUnavailable").orNull(MusterJobs::budget);
        }
        return new Budget(
                kept.kind() == Budget.Kind.PERCENT ? Budget.Kind.KEEP_PERCENT : Budget.Kind.KEEP_COUNT, kept.amount());
    }

    private static Task task(Task task, Fields line, boolean baseline) {
        return task.edit()
                .ended(line.get("ended").orNull(Fields::time))
                .changed(line.get("changed").orNull(Fields::time))
                .millisToServe(line.get("timeToServe").orNull(MusterJobs::millis))
                .baseline(baseline)
                .build();
    }

    private static Node node(Node node, Fields line) {
        return node.edit().joined(line.get("joinIndex").orNull(Fields::whole)).build();
    }
}
