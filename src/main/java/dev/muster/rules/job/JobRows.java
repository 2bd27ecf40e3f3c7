package dev.muster.rules.job;

import dev.muster.model.GroupStats;
import dev.muster.model.JobStatsRow;
import dev.muster.model.JobStatsRowBuilder;
import dev.muster.model.Topic;
import dev.muster.rules.Counts;
import dev.muster.rules.ServiceStatus;
import dev.muster.rules.TaskCounts;
import dev.muster.state.Child;
import dev.muster.state.CoverageEventBuilder;
import dev.muster.state.Job;
import dev.muster.state.JobId;
import dev.muster.state.JobType;
import dev.muster.state.Outcome;
import dev.muster.state.ParentEventBuilder;
import dev.muster.state.RunTally;
import dev.muster.state.TaskState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes a job's current rows, and passes on what the later stages need for theirs. */
final class JobRows {
    private JobRows() {}

    /** Ends a change: passes it on, and marks the rows that it may have altered. */
    static void note(JobBook book) {
        noteNodes(book);
        book.unwritten.stats = true;
        tellParent(book);
    }

    static void noteNodes(JobBook book) {
        book.touched.forEach((node, presence) -> {
            book.tables.presences().set(node, presence.isEmpty() ? null : presence);
            if (book.tally.covered) {
                book.at.send(CoverageEventBuilder.builder()
                        .clock(book.now())
                        .job(book.id)
                        .nodeId(node)
                        .presence(presence)
                        .build());
            } else {
                book.unwritten.nodes.add(node);
            }
        });
        book.touched.clear();
    }

    /** Writes the marked rows. */
    static void write(JobBook book) {
        book.unwritten.runs.values().forEach(book.at::put);
        book.unwritten.runs.clear();
        writeNodes(book);
        if (book.unwritten.stats && book.exists()) {
            book.at.put(stats(book));
        } else if (book.unwritten.stats) {
            book.at.remove(Topic.JOB_STATS, List.of(book.id.namespace(), book.id.job()));
        }
        book.unwritten.stats = false;
    }

    static void writeNodes(JobBook book) {
        for (String node : book.unwritten.nodes) {
            ServiceStatus.write(book.id, node, book.tables.presences().get(node), book.at);
        }
        book.unwritten.nodes.clear();
    }

    private static JobStatsRow stats(JobBook book) {
        Job job = book.job();
        Map<String, GroupStats> groups = Figures.groups(book);
        Map<String, Integer> byState = new HashMap<>();
        for (TaskState state : TaskState.values()) {
            byState.put(state.toString(), Counts.of(book.tally.states, state));
        }
        TaskCounts counts = TaskCounts.of(book.tally.states);
        JobStatsRowBuilder row = JobStatsRowBuilder.builder()
                .namespace(book.id.namespace())
                .job(book.id.job())
                .name(job.name())
                .type(job.type())
                .parent(job.parent())
                .specVersion(job.specVersion())
                .stopped(job.stopped())
                .pending(Figures.waiting(book, groups.values()))
                .active(counts.active())
                .finished(counts.finished())
                .failed(counts.failed())
                .byState(byState)
                .groups(groups)
                .updateStatus(job.updateStatus())
                .awaitingPulse(TaskCounts.awaitingPulse(job.updateStatus()));
        if (job.type().runsToCompletion()) {
            RunTally runs = book.tally.runs;
            Outcome outcome = Figures.outcome(book);
            row.queue(job.queue())
                    .priority(job.priority())
                    .requestedPriority(job.requestedPriority() != null ? job.requestedPriority() : job.priority())
                    .created(job.created())
                    .queued(Figures.queued(book))
                    .cancelRequested(job.cancelRequested())
                    .terminal(outcome != null)
                    .outcome(outcome)
                    .runCount(runs.runs())
                    .attempts(runs.attempts())
                    .returned(runs.returned())
                    .latestRun(runs.latest() == null ? null : runs.latest().id());
        }
        return row.build();
    }

    private static void tellParent(JobBook book) {
        Child before = book.tally.child;
        Child after = child(book);
        if (Objects.equals(before, after)) {
            return;
        }
        if (before != null && (after == null || !after.parent().equals(before.parent()))) {
            send(book, before.parent(), null);
        }
        if (after != null) {
            send(book, after.parent(), after);
        }
        book.tally.child = after;
    }

    private static @Nullable Child child(JobBook book) {
        Job job = book.job();
        if (job.parent() == null || !book.exists()) {
            return null;
        }
        Outcome outcome = Figures.outcome(book);
        return new Child(
                job.parent(),
                book.tally.placed > 0,
                outcome,
                outcome == null ? null : book.ended(),
                job.type() == JobType.BATCH);
    }

    private static void send(JobBook book, String parent, @Nullable Child child) {
        book.at.send(ParentEventBuilder.builder()
                .clock(book.now())
                .parent(new JobId(book.id.namespace(), parent))
                .childId(book.id.job())
                .child(child)
                .build());
    }
}
