package dev.muster.rules.job.violation;

import static java.util.Objects.requireNonNull;

import dev.muster.rules.Causes;
import dev.muster.rules.Counts;
import dev.muster.rules.Rankings;
import dev.muster.rules.SummaryText;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.rules.job.view.GroupView;
import dev.muster.rules.job.view.Shortfall;
import dev.muster.state.cluster.Health;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.job.Instance;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says how many instances a service's group lacks, where and why. */
final class MissingInstances {
    private final GroupView group;
    private final Shortfall shortfall;
    private final int limit;
    private final int unavailable;

    /** The group must have a limit. */
    MissingInstances(GroupView group) {
        this.group = group;
        this.shortfall = group.shortfall();
        this.limit = requireNonNull(shortfall.allowance().limit());
        this.unavailable = shortfall.desired() - shortfall.serving();
    }

    Finding finding(Rule rule, long shortfallSince) {
        long downSince = ViolationLifecycle.downSince(group.episodes().get(rule), shortfallSince);
        Job job = group.job().job();
        Map<Optional<Reason>, Integer> byCause = new LinkedHashMap<>();
        shortfall.outages().forEach((outage, count) -> Counts.add(byCause, Optional.ofNullable(outage.cause()), count));

        List<Instance> instances = group.job().instances(group.name());
        Map<String, Integer> causes = new HashMap<>();
        List<Task> involved = new ArrayList<>();
        StringJoiner why = new StringJoiner("; ");
        byCause.forEach((cause, count) -> {
            List<Task> tasks = culprits(instances, cause.orElse(null), count);
            causes.put(label(cause.orElse(null)), count);
            involved.addAll(tasks);
            why.add(count + " " + clause(cause.orElse(null), tasks) + SummaryText.checks(tasks)
                    + SummaryText.why(tasks, group.job().now()));
        });

        int abandoned = (int) instances.stream()
                .filter(instance -> instance.contribution().abandoned())
                .count();
        String summary = "%s has %d of %s down since %s, %s: %s%s%s%s."
                .formatted(
                        SummaryText.group(job, group.name()),
                        unavailable,
                        SummaryText.count(shortfall.desired(), "instance"),
                        SummaryText.time(downSince),
                        againstBudget(),
                        why,
                        SummaryText.placementFailure(job, List.of(group.name())),
                        abandoned == 0 ? "" : "; " + SummaryText.abandoned(abandoned),
                        SummaryText.seeTask(
                                withLogs(involved, instances), group.job().now()));
        return Finding.of(summary)
                .desired(shortfall.desired())
                .available(shortfall.serving())
                .unavailable(unavailable)
                .maxUnavailable(limit)
                .causes(causes)
                .cause(shortfall.cause())
                .downSince(downSince)
                .nodes(SummaryText.listed(SummaryText.nodes(involved)))
                .build();
    }

    /** A task that was stopped on purpose cannot say why its instance is not back, but its replacement can. */
    private List<Task> withLogs(List<Task> culprits, List<Instance> instances) {
        List<Task> faulty =
                culprits.stream().filter(task -> !task.stoppedOnPurpose()).toList();
        return !faulty.isEmpty()
                ? faulty
                : instances.stream()
                        .filter(instance -> instance.contribution().hasTask()
                                && instance.contribution().present()
                                && instance.contribution().serving() == 0)
                        .map(instance -> group.job().recentTasks(instance).get(0))
                        .toList();
    }

    private String againstBudget() {
        if (unavailable > limit) {
            return "over its budget of " + limit;
        }
        return shortfall.serving() == 0 ? "so nothing serves" : "within its budget of " + limit;
    }

    private static String label(@Nullable Reason cause) {
        return cause == null ? "new" : cause.toString();
    }

    /**
     * Up to {@code count} tasks that show this cause: one for each instance that has it, the latest first, and then
     * those whose twin still serves.
     */
    private List<Task> culprits(List<Instance> instances, @Nullable Reason cause, int count) {
        Stream<Task> ofInstances = instances.stream()
                .filter(instance -> instance.cause() == cause
                        && instance.contribution().hasTask()
                        && instance.contribution().serving() == 0)
                .filter(instance -> cause != null || instance.contribution().present())
                .sorted(Comparator.<Instance, Boolean>comparing(
                                instance -> instance.contribution().outage() == null)
                        .thenComparing(instance -> instance.tasks().latest().get(0), Rankings.ORDER.reversed()))
                .map(instance -> Causes.culprit(group.job().recentTasks(instance), cause));
        Stream<Task> ofTwins = instances.stream()
                .filter(instance -> cause != null && instance.contribution().serving() > 0)
                .flatMap(instance -> group.job().recentTasks(instance).stream())
                .filter(task -> Causes.signal(task, false) == cause)
                .sorted(Comparator.comparing((Task task) -> task.stamp().time()).reversed());
        return Stream.concat(ofInstances, ofTwins).limit(count).toList();
    }

    private static String clause(@Nullable Reason cause, List<Task> tasks) {
        String on = SummaryText.on(SummaryText.nodes(tasks));
        if (cause == null) {
            return on.isEmpty() ? "waiting for a node" : "not up yet" + on;
        }
        return switch (cause) {
            case FAILURE ->
                (tasks.stream().allMatch(MissingInstances::onlyUnhealthy) && !tasks.isEmpty() ? "unhealthy" : "failed")
                        + on;
            case NODE_FAILURE -> "lost to a node failure" + on;
            case MAINTENANCE -> "stopped for maintenance" + on + " and not back";
            case UPDATE -> "stopped for an update" + on + " and not back";
            case PREEMPTION -> "preempted" + on;
            case RESTART, SLA_AWARE_RESTART -> "restarted" + on + " and not back";
            case DEADLINE -> "stopped at a deadline" + on;
            case REQUEST -> "stopped on request" + on;
        };
    }

    private static boolean onlyUnhealthy(Task task) {
        return task.state() == TaskState.RUNNING && task.fitness() == Health.UNHEALTHY;
    }
}
