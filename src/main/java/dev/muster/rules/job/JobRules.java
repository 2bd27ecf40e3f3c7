package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;

import dev.muster.rules.Counts;
import dev.muster.rules.Moment;
import dev.muster.rules.Watch;
import dev.muster.rules.Words;
import dev.muster.state.Episode;
import dev.muster.state.Finding;
import dev.muster.state.GroupTally;
import dev.muster.state.Instance;
import dev.muster.state.Job;
import dev.muster.state.JobStatus;
import dev.muster.state.JobTally;
import dev.muster.state.JobType;
import dev.muster.state.Outcome;
import dev.muster.state.Rule;
import dev.muster.state.Task;
import dev.muster.state.TaskState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Judges the rules whose subject is a job or one of its groups. */
final class JobRules {
    private final JobBook book;
    private final JobTally tally;
    private final Job job;
    private final Moment at;

    JobRules(JobBook book) {
        this.book = book;
        this.tally = book.tally;
        this.job = book.job();
        this.at = book.at;
    }

    /** Judges all of them, and gives the next time at which one could change by itself. */
    long judge() {
        boolean watched = book.exists() && !job.stopped() && !job.launcher();
        List<String> groups = watched ? book.groupNames() : List.of();

        long due = Moment.NEVER;
        for (String name : groups) {
            due = Math.min(due, judgeGroup(name, book.group(name), true));
        }
        if (tally.groups.size() > groups.size()) {
            Map<String, GroupTally> unwatched = new TreeMap<>(tally.groups);
            groups.forEach(unwatched::remove);
            unwatched.forEach((name, group) -> judgeGroup(name, group, false));
        }
        boolean batch = watched && job.type() == JobType.BATCH;
        tally.pending = batch ? judgePending() : Watch.end(tally.pending, at);
        tally.batchFailed = batch && job.parent() == null ? judgeBatchFailed() : Watch.end(tally.batchFailed, at);
        return Math.min(due, Math.min(Watch.due(tally.pending), Watch.due(tally.batchFailed)));
    }

    private long judgeGroup(String name, GroupTally group, boolean watched) {
        int desired = watched ? Figures.desired(book, name) : 0;
        boolean isShort = group.serving < desired;
        boolean complete = !isShort && desired + group.paused > 0;
        if (complete || (!group.isShort && group.shortSince > 0)) {
            group.shortSince = at.now();
        }
        group.isShort = isShort;
        group.desired = desired;

        long due = Moment.NEVER;
        if (watched && job.type() == JobType.SERVICE) {
            due = new Availability(book, name).judge();
        } else {
            group.availability = Watch.end(group.availability, at);
            group.vacancies.clear();
        }
        if (watched && !job.type().runsToCompletion()) {
            due = Math.min(due, CrashLoops.judge(book, name));
        } else {
            group.crashLoop = Watch.end(group.crashLoop, at);
        }
        if (!watched && group.instances == 0) {
            tally.groups.remove(name);
        }
        return due;
    }

    private @Nullable Episode judgePending() {
        Watch watch = book.watch(Rule.PENDING, null);
        if (job.queue() != null && !watch.settings().inQueues()) {
            return Watch.end(tally.pending, at);
        }
        int counted = Figures.waiting(book, Figures.groups(book).values());
        // Work that waits for another try has a task, the failed one, and so is not among the unplaced.
        boolean retrying = job.status() == JobStatus.PENDING
                && Figures.queued(book)
                && (book.inferred() || job.groups().stream().anyMatch(group -> group.count() > 0));
        int waiting = Math.max(counted, Counts.one(retrying));
        int notStarted = book.groupNames().stream()
                .mapToInt(name -> book.group(name).notStarted)
                .sum();
        return watch.judge(tally.pending, waiting + notStarted > 0 && !book.dead(), () -> waitingWork(waiting), at);
    }

    private Finding waitingWork(int withoutNode) {
        List<Task> notStarted = newestTasks(instance -> instance.share().notStarted());
        List<String> nodes = Words.nodes(notStarted);
        List<String> clauses = new ArrayList<>();
        if (withoutNode > 0) {
            clauses.add(Words.count(withoutNode, "task") + " without a node");
        }
        if (!notStarted.isEmpty()) {
            clauses.add(Words.count(notStarted.size(), "task") + " that never started" + Words.on(nodes));
        }
        long since = tally.pending == null ? at.now() : tally.pending.since();
        return Finding.of("Batch job %s has %s after %s%s."
                        .formatted(
                                Words.job(job),
                                String.join(" and ", clauses),
                                Words.duration(at.now() - since),
                                job.queue() == null ? "" : " in queue " + job.queue()))
                .nodes(nodes.isEmpty() ? null : Words.listed(nodes))
                .build();
    }

    private List<Task> newestTasks(Predicate<Instance> wanted) {
        return book.groupNames().stream()
                .flatMap(name -> book.instances(name).stream())
                .filter(instance -> instance.share().hasTask() && wanted.test(instance))
                .map(instance -> requireNonNull(book.newest(instance)).task())
                .toList();
    }

    private @Nullable Episode judgeBatchFailed() {
        return book.watch(Rule.BATCH_FAILED, null)
                .judge(tally.batchFailed, Figures.outcome(book) == Outcome.FAILED, this::failure, at);
    }

    private Finding failure() {
        List<Task> all = newestTasks(instance -> true);
        List<Task> unfinished =
                all.stream().filter(task -> task.state() != TaskState.SUCCEEDED).toList();
        Map<String, List<Task>> byFate =
                unfinished.stream().collect(Collectors.groupingBy(JobRules::fate, TreeMap::new, Collectors.toList()));
        StringJoiner detail = new StringJoiner("; ", ": ", "").setEmptyValue("");
        byFate.forEach((fate, tasks) -> detail.add("%d of %s %s%s%s"
                .formatted(
                        tasks.size(),
                        Words.count(all.size(), "instance"),
                        fate,
                        Words.on(Words.nodes(tasks)),
                        Words.exit(tasks))));
        return Finding.of("Batch job " + Words.job(job) + " failed" + detail + ".")
                .nodes(Words.listed(Words.nodes(unfinished)))
                .build();
    }

    private static String fate(Task task) {
        if (!task.stoppedOnPurpose()) {
            return task.state().ended() ? "failed or got lost" : "did not finish";
        }
        return task.reason() == null ? "got killed" : "got killed for " + task.reason();
    }

    void restate() {
        for (GroupTally group : tally.groups.values()) {
            Watch.restate(group.availability, at);
            Watch.restate(group.crashLoop, at);
        }
        Watch.restate(tally.pending, at);
        Watch.restate(tally.batchFailed, at);
    }
}
