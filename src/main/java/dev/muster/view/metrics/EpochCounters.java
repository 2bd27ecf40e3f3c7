package dev.muster.view.metrics;

import static java.util.Objects.requireNonNull;

import dev.muster.log.Header;
import dev.muster.log.OutputRecord;
import dev.muster.log.read.Freshness;
import dev.muster.log.read.Rows;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.MaintenanceRow;
import dev.muster.log.row.RunRow;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.JobType;
import dev.muster.view.report.JobSummary;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The counters of one epoch of one cluster.
 *
 * <p>They start at 0 with the first reading: Kafka's compaction thins out the past, so a total that included it would
 * change with every restart of the server, and Prometheus would take the change for a burst. Only a replay that has
 * ended is counted whole, if its records are all there.
 */
final class EpochCounters {
    private static final int MAX_CHILDREN = 100_000;

    /**
     * For how many passes over the output a job's counts are kept without a job row. Its runs may be read before that
     * row.
     */
    private static final int READINGS_OF_GRACE = 60;

    private final CrashCounter crashes = new CrashCounter();
    private final Map<GroupId, GroupCounts> counts = new HashMap<>();
    private final Map<JobId, Integer> absences = new HashMap<>();
    private final Map<JobId, JobId> parents = new LinkedHashMap<>();

    /** For each service, its groups that are down, and the time up to which they have been counted. */
    private final Map<JobId, Breach> breaches = new HashMap<>();

    /** Held until the end of the pass, which may read a group's maintenance windows after its job's records. */
    private final List<DownTime> downTimes = new ArrayList<>();

    private Instant countedTo = Instant.MIN;
    private Instant since;
    private boolean accruing = true;
    private Header latest;

    private record Breach(List<String> groups, Instant countedTo) {}

    EpochCounters(Header first, Instant since) {
        this.latest = first;
        this.since = since;
    }

    void accept(OutputRecord record) {
        latest = record.header();
        if (record.row() instanceof RunRow run) {
            add(new GroupId(new JobId(run.namespace(), run.job()), run.group()), crashes.count(latest, run, since));
        } else if (record.row() instanceof JobStatsRow job) {
            JobId id = Rows.id(job);
            if (job.parent() != null) {
                parents.remove(id);
                parents.put(id, new JobId(job.namespace(), job.parent()));
                if (parents.size() > MAX_CHILDREN) {
                    parents.remove(parents.keySet().iterator().next());
                }
            }
            if (job.type() == JobType.SERVICE) {
                breaches.put(id, new Breach(JobSummary.downGroups(job, null), accrue(id, latest.time())));
            }
        }
    }

    /** Counts a job's time over budget up to the instant, and returns how far it is now counted. */
    private Instant accrue(JobId job, Instant to) {
        Breach breach = breaches.get(job);
        Instant from = later(countedTo, breach == null ? to : breach.countedTo);
        if (breach != null && accruing && to.isAfter(from)) {
            breach.groups.forEach(group -> downTimes.add(new DownTime(new GroupId(job, group), from, to)));
        }
        return later(from, to);
    }

    private static Instant later(Instant one, Instant other) {
        return one.isAfter(other) ? one : other;
    }

    private void add(GroupId group, GroupCounts counted) {
        if (!counted.equals(GroupCounts.ZERO)) {
            counts.merge(group, counted, GroupCounts::plus);
        }
    }

    /** Ends one pass over the output: counts time over budget up to the data's time, and forgets jobs that are gone. */
    void settle(Rows rows, Freshness freshness) {
        boolean trusted = freshness.live() || freshness.state() == Freshness.State.ENDED;
        // While the source is not live the job's state is unknown, so that time does not count as over budget.
        accruing &= trusted;
        breaches.keySet().retainAll(rows.jobs().keySet());
        Instant asOf = freshness.asOf();
        if (asOf != null) {
            breaches.keySet().forEach(job -> accrue(job, asOf));
            countedTo = later(countedTo, asOf);
        }
        accruing = trusted;
        countDownTimes(rows);
        foldChildren();
        forgetRemovedJobs(rows);
    }

    private void countDownTimes(Rows rows) {
        Map<GroupId, List<MaintenanceRow>> windows = rows.windows().stream()
                .collect(Collectors.groupingBy(
                        window -> new GroupId(new JobId(window.namespace(), window.job()), window.group())));
        for (DownTime time : downTimes) {
            Duration counted = time.unexcused(windows.getOrDefault(time.group(), List.of()), rows);
            add(time.group(), new GroupCounts(0, 0, counted.toMillis()));
        }
        downTimes.clear();
    }

    private void foldChildren() {
        for (GroupId group : List.copyOf(counts.keySet())) {
            JobId parent = parents.get(group.job());
            if (parent != null) {
                add(new GroupId(parent, group.group()), requireNonNull(counts.remove(group)));
            }
        }
    }

    private void forgetRemovedJobs(Rows rows) {
        Set<JobId> absent = counts.keySet().stream()
                .map(GroupId::job)
                .filter(job -> !rows.jobs().containsKey(job) && !rows.parents().containsKey(job))
                .collect(Collectors.toSet());
        absences.keySet().retainAll(absent);
        absent.forEach(job -> absences.merge(job, 1, Integer::sum));
        counts.keySet().removeIf(group -> absences.getOrDefault(group.job(), 0) > READINGS_OF_GRACE);
    }

    /** Drops what has been counted so far. */
    void startAt(Instant now) {
        counts.clear();
        since = now;
    }

    Header latest() {
        return latest;
    }

    Map<GroupId, GroupCounts> counts() {
        Map<GroupId, GroupCounts> present = new HashMap<>(counts);
        present.keySet().removeIf(group -> absences.containsKey(group.job()));
        return present;
    }
}
