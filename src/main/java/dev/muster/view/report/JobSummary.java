package dev.muster.view.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.log.read.KnownJob;
import dev.muster.log.read.Rows;
import dev.muster.log.row.ClientStatus;
import dev.muster.log.row.CoverageRow;
import dev.muster.log.row.GroupStats;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.ParentRow;
import dev.muster.log.row.ViolationRow;
import dev.muster.rules.Allowance;
import dev.muster.rules.TextOrder;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Outcome;
import dev.muster.state.job.GroupState;
import dev.muster.view.Display;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One job in one line.
 *
 * @param title what people call it, with its namespace
 * @param available serving instances or, for a job that runs on each node, the covered nodes
 * @param desired null where that means nothing, as for work that has ended
 * @param note what is wrong or special, for people
 * @param downGroups the sorted names of its groups that are down
 */
public record JobSummary(
        String namespace,
        String job,
        String title,
        Condition condition,
        int available,
        @Nullable Integer desired,
        String note,
        List<String> downGroups,
        JobStatsRow stats,
        @Nullable CoverageRow coverage) {
    private static final Comparator<JobSummary> WORST_FIRST = Comparator.comparing(JobSummary::condition)
            .thenComparing(Comparator.comparingDouble(JobSummary::missingShare).reversed())
            .thenComparing(JobSummary::title, TextOrder.CODE_POINTS)
            .thenComparing(JobSummary::job);

    /** Summarizes the matching jobs, the worst first. */
    public static List<JobSummary> of(Rows rows, Predicate<KnownJob> wanted) {
        Map<JobId, Set<String>> alerts = alerts(rows);
        return rows.knownJobs().values().stream()
                .filter(wanted)
                .map(job -> of(job.row().get(), rows, alerts.getOrDefault(job.id(), Set.of())))
                .sorted(WORST_FIRST)
                .toList();
    }

    /** Null for a job that has no row. */
    static @Nullable JobSummary of(JobId id, Rows rows) {
        JobStatsRow job = rows.jobs().get(id);
        return job == null ? null : of(job, rows, alerts(rows).getOrDefault(id, Set.of()));
    }

    /** The rules that are firing for each job. */
    static Map<JobId, Set<String>> alerts(Rows rows) {
        Map<JobId, Set<String>> alerts = new HashMap<>();
        for (ViolationRow episode : rows.episodes()) {
            if (Rows.open(episode) && episode.namespace() != null && episode.job() != null) {
                alerts.computeIfAbsent(new JobId(episode.namespace(), episode.job()), unused -> new TreeSet<>())
                        .add(Display.label(episode.rule()));
            }
        }
        return alerts;
    }

    private static JobSummary of(JobStatsRow job, Rows rows, Set<String> alerts) {
        JobId id = Rows.id(job);
        CoverageRow coverage = rows.coverage().get(id);
        ParentRow children = rows.parents().get(id);
        int available = sum(job, GroupStats::available);
        int desired = sum(job, GroupStats::desired);
        if (coverage != null) {
            available = coveredNodes(job, coverage, rows);
            desired = coverage.totalNodes();
        }
        List<String> down = downGroups(job, coverage);
        Condition condition = !alerts.isEmpty()
                ? Condition.ALERTING
                : down.isEmpty() ? judge(job, coverage, available < desired) : Condition.OVER_BUDGET;
        boolean nodesAway = coverage != null
                && desired == 0
                && job.outcome() == null
                && rows.placements(id).stream()
                        .anyMatch(row -> row.reason() != null && row.reason().outOfService());
        if (condition == Condition.OK && nodesAway) {
            condition = Condition.NO_NODE;
        } else if (condition == Condition.OK && children != null && children.overdueSince() != null) {
            condition = Condition.OVERDUE;
        } else if (condition == Condition.OK && job.updateFailed() != null) {
            condition = Condition.UPDATE_FAILED;
        } else if (condition == Condition.OK && sum(job, GroupStats::unknownChecks) > 0) {
            condition = Condition.UNKNOWN;
        }
        List<String> notes = new ArrayList<>();
        if (!alerts.isEmpty()) {
            notes.add(String.join(", ", alerts));
        }
        notes.addAll(JobNotes.shortfalls(job, coverage, available));
        // A job that has all it wants, or whose work is done, can still have rows of tasks that once failed.
        boolean lacking = job.outcome() == null ? available < desired : job.outcome() == Outcome.FAILED;
        notes.addAll(JobNotes.reasons(job, lacking ? rows.placements(id) : List.of()));
        notes.addAll(JobNotes.checks(job));
        if (coverage != null && noNodeFits(coverage) && job.outcome() == null) {
            notes.add("no node fits: " + JobNotes.whyNoNodeFits(coverage, rows.placements(id), rows));
        }
        if (nodesAway) {
            notes.add("no node that fits is in service");
        }
        if (children != null) {
            notes.add("children: " + describe(children));
        }
        boolean over = job.outcome() != null || job.stopped() || (children != null && desired == 0);
        return new JobSummary(
                job.namespace(),
                job.job(),
                rows.jobName(id),
                condition,
                available,
                over ? null : desired,
                String.join("; ", notes),
                down,
                job,
                coverage);
    }

    private static Condition judge(JobStatsRow job, @Nullable CoverageRow coverage, boolean fallsShort) {
        if (job.outcome() != null) {
            return switch (job.outcome()) {
                case SUCCEEDED -> Condition.SUCCEEDED;
                case FAILED -> Condition.FAILED;
                case CANCELLED -> Condition.CANCELLED;
            };
        }
        if (job.stopped()) {
            return Condition.STOPPED;
        }
        if (job.type() == null || (job.type().perNode() && coverage == null)) {
            return Condition.UNKNOWN;
        }
        return switch (job.type()) {
            case SYSTEM, SYSBATCH -> {
                if (noNodeFits(requireNonNull(coverage))) {
                    yield Condition.NO_NODE;
                }
                yield fallsShort ? Condition.DEGRADED : Condition.OK;
            }
            case BATCH ->
                job.pending() + sum(job, GroupStats::notStarted) + sum(job, GroupStats::displaced) > 0
                                || Boolean.TRUE.equals(job.queued())
                        ? Condition.PENDING
                        : Condition.OK;
            case SERVICE -> sum(job, GroupStats::unavailable) > 0 ? Condition.DEGRADED : Condition.OK;
        };
    }

    /** The first release did not write this count, so it is then taken from the rows that the views show beside it. */
    private static int coveredNodes(JobStatsRow job, CoverageRow coverage, Rows rows) {
        if (coverage.coveredNodes() != null) {
            return coverage.coveredNodes();
        }
        long idle = rows.placements(Rows.id(job)).stream()
                .filter(row -> row.expected() && JobOnNode.idle(row, rows))
                .count();
        return Math.max(0, runningNodes(job, coverage) - (int) idle);
    }

    static int runningNodes(JobStatsRow job, CoverageRow coverage) {
        return coverage.byStatus().entrySet().stream()
                .filter(count -> covers(job.type(), count.getKey()))
                .mapToInt(Map.Entry::getValue)
                .sum();
    }

    static int sum(JobStatsRow job, Function<GroupStats, @Nullable Integer> count) {
        return job.groups().values().stream()
                .mapToInt(group -> requireNonNullElse(count.apply(group), 0))
                .sum();
    }

    private static boolean noNodeFits(CoverageRow coverage) {
        return Boolean.TRUE.equals(coverage.noNodeFits());
    }

    /** The counts of a parent's children that are not 0. */
    public static String describe(ParentRow parent) {
        List<String> states = List.of("pending", "running", "succeeded", "failed", "cancelled");
        List<Long> counts =
                List.of(parent.pending(), parent.running(), parent.succeeded(), parent.failed(), parent.cancelled());
        StringJoiner text = new StringJoiner(", ").setEmptyValue("none");
        IntStream.range(0, states.size())
                .filter(i -> counts.get(i) > 0)
                .forEach(i -> text.add(counts.get(i) + " " + states.get(i)));
        return text.toString();
    }

    static boolean covers(@Nullable JobType type, String status) {
        return status.equals(ClientStatus.RUNNING.toString())
                || (type != JobType.SYSTEM
                        && type != JobType.SERVICE
                        && status.equals(ClientStatus.COMPLETE.toString()));
    }

    /** A system job that serves nowhere is not down while its rule excuses that, as for a pool that is scaled to 0. */
    public static List<String> downGroups(JobStatsRow job, @Nullable CoverageRow coverage) {
        List<String> down = new ArrayList<>();
        if (job.type() == JobType.SERVICE) {
            job.groups().forEach((name, group) -> {
                if (Allowance.stateOf(group).down()) {
                    down.add(name);
                }
            });
        } else if (coverage != null && coverage.groups() != null) {
            coverage.groups().forEach((name, group) -> {
                if (group.state() == GroupState.OVER_BUDGET) {
                    down.add(name);
                }
            });
        }
        down.sort(TextOrder.CODE_POINTS);
        return down;
    }

    /** It does not parse the row of batch work, which is never down. */
    static boolean hasDownGroup(KnownJob job, Rows rows) {
        CoverageRow coverage = rows.coverage().get(job.id());
        return (job.type() == JobType.SERVICE || coverage != null)
                && !downGroups(job.row().get(), coverage).isEmpty();
    }

    private double missingShare() {
        return desired == null || desired == 0 || !condition.trouble() ? 0 : 1 - (double) available / desired;
    }

    public JobId id() {
        return new JobId(namespace, job);
    }
}
