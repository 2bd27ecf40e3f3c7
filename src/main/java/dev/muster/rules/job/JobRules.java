package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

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
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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
        if (desired > group.desired) {
            group.rose = Math.max(group.rose, requireNonNullElse(group.rising, at.now()));
        }
        group.desired = desired;
        group.rising = null;
        long due = Moment.NEVER;
        if (watched && job.type() == JobType.SERVICE) {
            due = new Availability(book, name).judge();
        } else {
            group.availability = Watch.end(group.availability, at);
            group.vacated.clear();
        }
        if (watched && !job.type().runsToCompletion()) {
            due = Math.min(due, CrashLoops.judge(book, name));
        } else {
            group.crashLoop = Watch.end(group.crashLoop, at);
            group.loopBegan = null;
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
        long since = tally.pending == null ? at.now() : tally.pending.since();
        return watch.judge(
                tally.pending,
                waiting > 0 && !book.dead(),
                () -> Finding.of("Batch job %s has %s without a node after %s%s."
                                .formatted(
                                        Words.job(job),
                                        Words.count(waiting, "task"),
                                        Words.duration(at.now() - since),
                                        job.queue() == null ? "" : " in queue " + job.queue()))
                        .build(),
                at);
    }

    private @Nullable Episode judgeBatchFailed() {
        return book.watch(Rule.BATCH_FAILED, null)
                .judge(tally.batchFailed, Figures.outcome(book) == Outcome.FAILED, this::failure, at);
    }

    private Finding failure() {
        List<Instance> instances = book.groupNames().stream()
                .flatMap(name -> book.instances(name).stream())
                .toList();
        List<Task> failed = instances.stream()
                .filter(instance -> instance.share().outcome() == Outcome.FAILED)
                .map(instance -> requireNonNull(book.newest(instance)).task())
                .toList();
        List<String> nodes = Words.nodes(failed);
        String detail = failed.isEmpty()
                ? ""
                : ": %d of %s failed or got lost%s%s"
                        .formatted(
                                failed.size(),
                                Words.count(instances.size(), "instance"),
                                Words.on(nodes),
                                Words.exit(failed));
        return Finding.of("Batch job " + Words.job(job) + " failed" + detail + ".")
                .nodes(Words.listed(nodes))
                .build();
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
