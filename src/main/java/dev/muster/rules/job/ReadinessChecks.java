package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;

import dev.muster.rules.Counts;
import dev.muster.rules.InstanceAvailability;
import dev.muster.rules.RuleContext;
import dev.muster.state.SmallMap;
import dev.muster.state.cluster.Check;
import dev.muster.state.cluster.Checks;
import dev.muster.state.cluster.Task;
import dev.muster.state.job.GroupTally;
import dev.muster.state.job.TaskRecord;
import dev.muster.state.violation.Rule;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides for which tasks a failing readiness check counts.
 *
 * <p>Such a check either elects a leader, whose standbys fail it by design, or takes single instances out of the load
 * balancer. No scheduler says which. A check is taken for the first kind until all instances have passed it together,
 * which a leader and its standbys never do.
 */
final class ReadinessChecks {
    /** Results are polled one by one, so an old and a new leader can both seem to pass for less than this. */
    private static final long TOGETHER_MILLIS = 60_000;

    private ReadinessChecks() {}

    /**
     * The report with its {@code readinessCounts} decided. Deferring that to {@link #review} would count an unready
     * task as serving for a moment, which clears its instance's cause.
     */
    static Task judge(JobState jobState, @Nullable TaskRecord known, Task report) {
        if (!onlyUnready(report)) {
            GroupTally group = jobState.tally.groups.get(report.group());
            if (group != null && group.stillFailing.contains(report.id())) {
                group.stillFailing = group.stillFailing.stream()
                        .filter(id -> !id.equals(report.id()))
                        .toList();
            }
            return report;
        }
        boolean wasReady = known != null
                && !known.gone()
                && known.task().group().equals(report.group())
                && InstanceAvailability.serving(known.task())
                && !onlyUnready(known.task());
        GroupTally group = jobState.group(report.group());
        boolean noneReady = ready(group) - Counts.one(wasReady) <= 0;
        if (!Objects.equals(group.noneReady, noneReady)) {
            group.noneReady = null;
        }
        return judged(jobState, report, noneReady);
    }

    /**
     * Judges the unready tasks again where their group has lost its last ready task, or gained its first. Returns
     * whether there was such a group.
     */
    static boolean review(JobState jobState) {
        boolean reviewed = false;
        for (Map.Entry<String, GroupTally> entry : jobState.tally.groups.entrySet()) {
            GroupTally group = entry.getValue();
            boolean noneReady = ready(group) <= 0;
            if (group.unreadyServing + group.unreadyDown == 0 || Objects.equals(group.noneReady, noneReady)) {
                continue;
            }
            reviewed = true;
            group.noneReady = noneReady;
            TaskRecords records = new TaskRecords(jobState);
            unready(jobState, entry.getKey())
                    .filter(task -> !judged(jobState, task, noneReady).equals(task))
                    .toList()
                    .forEach(task -> records.amend(judged(jobState, task, noneReady)));
        }
        return reviewed;
    }

    /** Makes the next {@link #review} judge every unready task, because other settings may apply. */
    static void invalidate(JobState jobState) {
        jobState.tally.groups.values().forEach(group -> group.noneReady = null);
    }

    /**
     * Forgets what was learned of the job's checks, because a release may have given them another meaning. A release is
     * often the answer to an outage, so a task that is failing keeps counting until it passes or ends.
     */
    static void forget(JobState jobState) {
        jobState.tally.groups.forEach((name, group) -> {
            if (!group.perInstanceChecks.isEmpty() && group.unreadyDown > 0) {
                group.stillFailing = unready(jobState, name)
                        .filter(task -> failsOwnCheck(group, task))
                        .map(Task::id)
                        .toList();
            }
            group.perInstanceChecks = List.of();
            group.allPassingSince.clear();
        });
        invalidate(jobState);
    }

    private static Stream<Task> unready(JobState jobState, String group) {
        return jobState.instances(group).stream()
                .flatMap(instance -> jobState.open(instance).stream())
                .filter(ReadinessChecks::onlyUnready);
    }

    private static boolean failsOwnCheck(GroupTally group, Task task) {
        return group.stillFailing.contains(task.id())
                || group.perInstanceChecks.stream().anyMatch(name -> fails(requireNonNull(task.checks()), name));
    }

    /** Notes the checks that all instances of a group pass together, and returns when to look again. */
    static long learn(JobState jobState, String name) {
        GroupTally group = jobState.group(name);
        long due = RuleContext.NEVER;
        if (group.passing.isEmpty() && group.allPassingSince.isEmpty()) {
            return due;
        }
        int all = Math.max(2, Math.max(group.desired, group.placed));
        Map<String, Long> together = new SmallMap<>();
        for (Map.Entry<String, Integer> check : group.passing.entrySet()) {
            if (check.getValue() < all || group.perInstanceChecks.contains(check.getKey())) {
                continue;
            }
            long since = group.allPassingSince.getOrDefault(check.getKey(), jobState.now());
            if (since + TOGETHER_MILLIS <= jobState.now()) {
                group.perInstanceChecks = Stream.concat(group.perInstanceChecks.stream(), Stream.of(check.getKey()))
                        .toList();
            } else {
                together.put(check.getKey(), since);
                due = Math.min(due, since + TOGETHER_MILLIS);
            }
        }
        group.allPassingSince = together;
        return due;
    }

    /** The readiness checks that these tasks pass by current results, each once for each task that gets traffic. */
    static List<String> passed(List<Task> open) {
        List<String> passed = List.of();
        for (Task task : open) {
            Checks checks = task.checks();
            if (checks != null
                    && checks.knowledge() == Checks.Knowledge.CURRENT
                    && InstanceAvailability.serving(withReadiness(task, false))) {
                Stream<String> own = checks.results().stream()
                        .filter(check -> check.readiness() && !fails(checks, check.name()))
                        .map(Check::name)
                        .distinct();
                passed = Stream.concat(passed.stream(), own).toList();
            }
        }
        return passed;
    }

    /** Whether only a readiness check could keep the task from serving. */
    static boolean onlyUnready(Task task) {
        Checks checks = task.checks();
        return checks != null && checks.unready() && InstanceAvailability.serving(withReadiness(task, false));
    }

    /** A task without a result counts as ready, so that a standby that is polled before its leader pages nobody. */
    private static int ready(GroupTally group) {
        return group.serving - group.unreadyServing;
    }

    private static Task judged(JobState jobState, Task task, boolean noneReady) {
        return withReadiness(
                task,
                switch (jobState.settings(Rule.AVAILABILITY, task.group()).readiness()) {
                    case AUTO -> noneReady || failsOwnCheck(jobState.group(task.group()), task);
                    case GROUP -> noneReady;
                    case INSTANCE -> true;
                    case IGNORE -> false;
                });
    }

    /** Several services of a task can each have a check of this name. */
    private static boolean fails(Checks checks, String name) {
        return checks.results().stream()
                .anyMatch(check -> check.name().equals(name) && check.status() != Check.Status.PASSING);
    }

    private static Task withReadiness(Task task, boolean counts) {
        Checks checks = requireNonNull(task.checks());
        return checks.readinessCounts() == counts
                ? task
                : task.edit().checks(checks.withReadiness(counts)).build();
    }
}
