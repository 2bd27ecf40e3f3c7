package dev.muster.view.explain;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.read.Rows;
import dev.muster.log.row.CoverageRow;
import dev.muster.log.row.GroupStats;
import dev.muster.log.row.JobSettings;
import dev.muster.log.row.JobSettingsBuilder;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.ParentRow;
import dev.muster.log.row.SystemGroupStats;
import dev.muster.rules.Allowance;
import dev.muster.rules.SummaryText;
import dev.muster.rules.TextOrder;
import dev.muster.state.cluster.Budget;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.JobType;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Says from a job's rows which rules watch it, and what keeps one from firing that has no row of its own. */
final class WatchedJob {

    private final Rows rows;
    private final JobId id;

    /** Null for a job set, and for a job that was removed. */
    private final @Nullable JobStatsRow row;

    private final @Nullable ParentRow children;
    private final @Nullable CoverageRow coverage;
    private final JobSettings own;

    WatchedJob(Rows rows, JobId id) {
        this.rows = rows;
        this.id = id;
        row = rows.jobs().get(id);
        children = rows.parents().get(id);
        coverage = rows.coverage().get(id);
        own = requireNonNullElse(row == null ? null : row.settings(), JobSettings.NONE);
    }

    /** Whether no row tells what it sets or which overrides its meta fits. */
    boolean removed() {
        return row == null && children == null;
    }

    JobSettings settings(Rule rule) {
        return children != null && (rule == Rule.OVERDUE || (rule == Rule.BATCH_FAILED && isParent()))
                ? JobSettingsBuilder.builder(own)
                        .metaMatches(children.metaMatches())
                        .build()
                : own;
    }

    private boolean isParent() {
        return children != null || launcher();
    }

    private boolean launcher() {
        return Boolean.TRUE.equals(own.launcher());
    }

    List<String> groups() {
        return row == null || row.groups().isEmpty()
                ? List.of(Group.DEFAULT)
                : row.groups().keySet().stream().sorted(TextOrder.CODE_POINTS).toList();
    }

    /** What a rule watches of it: each group, the whole job, or nothing. */
    List<Subject> subjects(Rule rule) {
        JobType runs = row == null || launcher() ? null : row.type();
        boolean watched = switch (rule) {
            case AVAILABILITY, DEGRADED -> runs == JobType.SERVICE;
            case SYSTEM_OUTAGE -> runs == JobType.SYSTEM;
            case COVERAGE -> runs != null && runs.perNode();
            case PENDING -> runs == JobType.BATCH;
            case BATCH_FAILED -> (row != null && row.type() == JobType.BATCH) || (children != null && !launcher());
            case CRASH_LOOP, ROLLOUT, CHECKS_UNKNOWN -> runs != null;
            case OVERDUE -> launcher();
            case REQUIRED -> row != null;
            case NODE_DOWN, NODE_UNHEALTHY, DEVICE_UNHEALTHY, SOURCE_STALE, SOURCE_AT_RISK -> false;
        };
        if (!watched) {
            return List.of();
        }
        return rule == Rule.AVAILABILITY || rule == Rule.DEGRADED || rule == Rule.CRASH_LOOP
                ? groups().stream()
                        .map(group -> Subject.of(id).group(group).build())
                        .toList()
                : List.of(Subject.of(id).build());
    }

    /** Why a rule that is enabled cannot fire for the job as it is; null if it can. */
    @Nullable
    String exemption(Rule rule, Map<String, Setting> settings) {
        if (row == null) {
            return null;
        }
        if (row.stopped() && rule != Rule.REQUIRED && !(rule == Rule.BATCH_FAILED && isParent())) {
            return "The job is stopped, and only the rule required watches a stopped job.";
        }
        if (Boolean.TRUE.equals(own.unreported()) && (rule == Rule.REQUIRED || rule == Rule.ROLLOUT)) {
            return "The job's definition was never reported, only its tasks.";
        }
        if (row.parent() != null && rule == Rule.REQUIRED) {
            return "A job that another has launched is never required.";
        }
        if (row.parent() != null && rule == Rule.BATCH_FAILED && !isParent()) {
            return "Its failure counts against its parent, " + new JobId(id.namespace(), row.parent()) + ".";
        }
        if (rule == Rule.REQUIRED && Boolean.TRUE.equals(row.terminal()) && !row.stopped()) {
            return "Batch work that has ended by itself is not required.";
        }
        if (rule == Rule.OVERDUE && !Boolean.TRUE.equals(own.scheduled())) {
            return "The job has no schedule that is enabled.";
        }
        Setting enabled = settings.get(Layers.ENABLED);
        if (rule == Rule.PENDING
                && row.queue() != null
                && enabled != null
                && !enabled.from().startsWith("override")) {
            return "The job is in a queue, where the rule is off unless an override sets enabled: true.";
        }
        return withoutLimit(rule, settings);
    }

    private static @Nullable String withoutLimit(Rule rule, Map<String, Setting> settings) {
        Setting budget = settings.get(rule == Rule.DEGRADED ? Rule.AVAILABILITY + "." + Layers.BUDGET : Layers.BUDGET);
        Optional<Budget> parsed = budget == null ? Optional.empty() : Budget.parse(budget.value());
        boolean unlimited = parsed.equals(Optional.of(Budget.NONE))
                || (rule != Rule.DEGRADED && parsed.equals(Optional.of(new Budget(Budget.Kind.PERCENT, 100))));
        return budget != null && unlimited
                ? "The budget is %s (%s), so any number of instances may be missing."
                        .formatted(budget.value(), budget.from())
                : null;
    }

    /** The figures that keep a rule's condition false; null if the rows have none. */
    @Nullable
    String figures(Rule rule, Subject subject) {
        if (row == null) {
            return null;
        }
        return switch (rule) {
            case AVAILABILITY -> serving(row.groups().get(subject.group()));
            case ROLLOUT -> update(row);
            case COVERAGE ->
                row.type() == JobType.SYSBATCH && lacks(subject.node())
                        ? "It has not run there. Sysbatch work is not missed on a node that it passed over, nor once it is dead."
                        : null;
            case SYSTEM_OUTAGE -> servingNodes();
            default -> null;
        };
    }

    private static @Nullable String serving(@Nullable GroupStats group) {
        if (group == null || group.desired() == null || group.maxUnavailable() == null) {
            return null;
        }
        int desired = group.desired();
        if (desired == 0) {
            return "No instance is wanted.";
        }
        Allowance allowance = Allowance.of(group);
        return "%d of %s %s, and the budget lets %d be missing.%s"
                .formatted(
                        Math.min(group.available(), desired),
                        SummaryText.count(desired, "instance"),
                        desired == 1 ? "serves" : "serve",
                        group.maxUnavailable(),
                        allowance.covers(desired) && !allowance.accepts(0) ? " But it fires if nothing serves." : "");
    }

    private static @Nullable String update(JobStatsRow job) {
        if (job.updateStarted() == null
                && (job.updateStatus() == null || !job.updateStatus().underWay())) {
            return null;
        }
        return "A deployment %s. The rule fires if that fails, or takes longer than the setting within."
                .formatted(
                        job.updateStarted() == null
                                ? "is under way"
                                : "has been under way since " + SummaryText.time(job.updateStarted()));
    }

    private boolean lacks(@Nullable String node) {
        return node != null
                && rows.placementsOn(node).stream()
                        .anyMatch(placed -> Rows.id(placed).equals(id) && Boolean.FALSE.equals(placed.covered()));
    }

    private @Nullable String servingNodes() {
        Map<String, SystemGroupStats> groups = coverage == null ? null : coverage.groups();
        if (groups == null || groups.isEmpty()) {
            return null;
        }
        String nowhere = groups.values().stream().allMatch(each -> each.available() > 0)
                ? ""
                : " That is an outage only once it has served or failed, and not while its nodes are away by plan.";
        return groups.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(TextOrder.CODE_POINTS))
                .map(each -> "%son %d of %s"
                        .formatted(
                                groups.size() == 1 ? "" : "in group " + each.getKey() + " ",
                                each.getValue().available(),
                                SummaryText.count(each.getValue().desired(), "node")))
                .collect(Collectors.joining(", ", "It serves ", "." + nowhere));
    }

    /** What the rule cannot see of the job; null if it sees all. */
    @Nullable
    String blindSpot(Rule rule, @Nullable String group) {
        if (row == null || (rule != Rule.AVAILABILITY && rule != Rule.SYSTEM_OUTAGE)) {
            return null;
        }
        int tasks = row.groups().entrySet().stream()
                .filter(each -> group == null || each.getKey().equals(group))
                .map(Map.Entry::getValue)
                .mapToInt(stats ->
                        requireNonNullElse(stats.unknownChecks(), 0) + requireNonNullElse(stats.unseenChecks(), 0))
                .sum();
        return tasks == 0
                ? null
                : "The check results of %s are not known, so a failing check would go unnoticed."
                        .formatted(SummaryText.count(tasks, "task"));
    }
}
