package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;

import dev.muster.output.row.GroupStats;
import dev.muster.rules.Counts;
import dev.muster.rules.Rankings;
import dev.muster.rules.RuleContext;
import dev.muster.rules.SummaryText;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.state.Finding;
import dev.muster.state.GroupTally;
import dev.muster.state.Health;
import dev.muster.state.Instance;
import dev.muster.state.Outage;
import dev.muster.state.Reason;
import dev.muster.state.Rule;
import dev.muster.state.Task;
import dev.muster.state.TaskState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The {@code availability} rule: more of a service's group is down than its budget allows, less what is excused. */
final class Availability {
    /**
     * Which causes to believe when more instances have one than are missing, as with canaries or tasks without
     * numbers: the worst first, so that a surplus elsewhere cannot hide a failure; then those that are coming back.
     */
    private static final Comparator<Outage> BELIEVED = Comparator.<Outage, Boolean>comparing(Availability::excusable)
            .thenComparing(outage -> !outage.active())
            .thenComparing(Outage::cause, Comparator.nullsLast(Comparator.naturalOrder()));

    private final JobState jobState;
    private final String name;
    private final GroupTally group;
    private final GroupStats stats;
    private final int unavailable;

    Availability(JobState jobState, String name) {
        this.jobState = jobState;
        this.name = name;
        this.group = jobState.group(name);
        this.stats = JobStatistics.group(jobState, name);
        this.unavailable = requireNonNull(stats.unavailable());
    }

    /** Judges the group, and gives the next time at which the verdict could change by itself. */
    long judge() {
        Integer limit = stats.maxUnavailable();
        if ((limit == null || unavailable <= limit) && group.availability == null && group.vacated.isEmpty()) {
            // Nearly always so, and then it does not matter who is excused.
            return RuleContext.NEVER;
        }
        ViolationLifecycle lifecycle = jobState.lifecycle(Rule.AVAILABILITY, name);
        long graceEnds = group.rose + lifecycle.settings().grace().toMillis();
        Map<Outage, Integer> outages = outages();
        int excused = 0;
        for (Map.Entry<Outage, Integer> outage : outages.entrySet()) {
            boolean rolling = jobState.job().updating() && outage.getKey().active();
            if (excusable(outage.getKey()) && (jobState.now() < graceEnds || rolling)) {
                excused += outage.getValue();
            }
        }
        group.availability = lifecycle.judge(
                group.availability,
                limit != null && unavailable - excused > limit,
                () -> finding(outages),
                jobState.context);
        long due = ViolationLifecycle.due(group.availability);
        return excused > 0 ? ViolationLifecycle.sooner(due, graceEnds, jobState.context) : due;
    }

    private static boolean excusable(Outage outage) {
        return outage.cause() == null || outage.cause() == Reason.UPDATE;
    }

    /** Gives each missing instance one cause, and forgets the vacated places that have been filled. */
    private Map<Outage, Integer> outages() {
        Map<Outage, Integer> claims = new TreeMap<>(BELIEVED);
        claims.putAll(group.outages);
        group.vacated.forEach((cause, count) -> Counts.add(claims, new Outage(cause, false), count));
        Map<Outage, Integer> outages = new TreeMap<>(BELIEVED);
        int left = unavailable;
        for (Map.Entry<Outage, Integer> claim : claims.entrySet()) {
            int believed = Math.min(left, claim.getValue());
            Counts.add(outages, claim.getKey(), believed);
            left -= believed;
        }
        Counts.add(outages, new Outage(null, false), left);
        for (Map.Entry<Reason, Integer> vacated : List.copyOf(group.vacated.entrySet())) {
            Outage outage = new Outage(vacated.getKey(), false);
            int stillOpen = Math.max(0, Counts.of(outages, outage) - Counts.of(group.outages, outage));
            Counts.add(group.vacated, vacated.getKey(), stillOpen - vacated.getValue());
        }
        return outages;
    }

    private Finding finding(Map<Outage, Integer> outages) {
        Map<Optional<Reason>, Integer> byCause = new LinkedHashMap<>();
        outages.forEach((outage, count) -> Counts.add(byCause, Optional.ofNullable(outage.cause()), count));
        List<Instance> instances = jobState.instances(name);
        Map<String, Integer> causes = new HashMap<>();
        List<Task> involved = new ArrayList<>();
        StringJoiner why = new StringJoiner("; ");
        byCause.forEach((cause, count) -> {
            List<Task> tasks = culprits(instances, cause.orElse(null), count);
            causes.put(cause.map(Reason::toString).orElse("new"), count);
            involved.addAll(tasks);
            why.add(count + " " + clause(cause.orElse(null), tasks));
        });
        String summary = "%s has %d of %s down, over its budget of %s: %s."
                .formatted(
                        SummaryText.group(jobState.job(), name),
                        unavailable,
                        SummaryText.count(group.desired, "instance"),
                        stats.maxUnavailable(),
                        why);
        return Finding.of(summary)
                .desired(group.desired)
                .available(stats.available())
                .unavailable(unavailable)
                .maxUnavailable(stats.maxUnavailable())
                .causes(causes)
                .nodes(SummaryText.listed(SummaryText.nodes(involved)))
                .build();
    }

    /** For each instance with this cause, the task that shows it best. Those still tallied come first, then the latest. */
    private List<Task> culprits(List<Instance> instances, @Nullable Reason cause, int count) {
        return instances.stream()
                .filter(instance -> instance.cause() == cause
                        && instance.share().hasTask()
                        && instance.share().serving() == 0)
                .filter(instance -> cause != null || instance.share().present())
                .sorted(Comparator.<Instance, Boolean>comparing(
                                instance -> instance.share().outage() == null)
                        .thenComparing(instance -> instance.tasks().latest().get(0), Rankings.ORDER.reversed()))
                .limit(count)
                .map(instance -> Causes.culprit(jobState, instance, cause))
                .toList();
    }

    private static String clause(@Nullable Reason cause, List<Task> tasks) {
        String on = SummaryText.on(SummaryText.nodes(tasks));
        if (cause == null) {
            return on.isEmpty() ? "waiting for a node" : "not up yet" + on;
        }
        return switch (cause) {
            case FAILURE ->
                (tasks.stream().allMatch(Availability::onlyUnhealthy) && !tasks.isEmpty() ? "unhealthy" : "failed")
                        + on
                        + SummaryText.exit(tasks);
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
        return task.state() == TaskState.RUNNING && task.health() == Health.UNHEALTHY;
    }
}
