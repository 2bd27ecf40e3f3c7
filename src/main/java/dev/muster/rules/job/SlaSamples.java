package dev.muster.rules.job;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.row.StreamName;
import dev.muster.rules.InstanceAvailability;
import dev.muster.rules.Policy;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.job.view.Shortfall;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.job.GroupState;
import dev.muster.state.job.GroupTally;
import dev.muster.state.job.TaskRecord;
import dev.muster.state.sla.GroupSample;
import dev.muster.state.sla.SlaEventBuilder;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Violation;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Sends the {@code sla} stage a sample of a service's group whenever its availability changes. */
final class SlaSamples {
    private SlaSamples() {}

    /** Samples a group at a judgement. Only a service's groups that are meant to serve are measured. */
    static void sample(JobState jobState, String name, Shortfall shortfall, @Nullable GroupState state) {
        GroupTally group = jobState.group(name);
        if (state == null || (state == GroupState.UP && restsOnUnknownChecks(jobState, name))) {
            send(jobState, name, null);
            return;
        }
        Map<String, Integer> missing = new HashMap<>();
        shortfall
                .outages()
                .forEach(
                        (outage, count) -> missing.merge(Objects.toString(outage.cause(), "new"), count, Integer::sum));
        RuleSettings settings = jobState.settings(Rule.AVAILABILITY, name);
        send(
                jobState,
                name,
                new GroupSample(
                        group.desired,
                        group.serving == 0 || group.desired == 0,
                        shortfall.overBudget(),
                        state == GroupState.STARTING,
                        missing,
                        settings.objective(),
                        jobState.policy.metaKeys().labelsOf(jobState.meta(), settings.labels()),
                        settings.severity(),
                        state.down() ? cause(group, shortfall) : null));
    }

    /** An alert keeps the cause that it fired with. */
    private static @Nullable String cause(GroupTally group, Shortfall shortfall) {
        Episode episode = group.episodes.get(Rule.AVAILABILITY);
        Violation fired = episode == null ? null : episode.fired();
        return fired == null ? shortfall.cause() : fired.finding().cause();
    }

    /** Whether the group would be down if its tasks with unknown check results were. Such time is not measured. */
    private static boolean restsOnUnknownChecks(JobState jobState, String name) {
        GroupTally group = jobState.group(name);
        if (group.unknownChecks == 0) {
            return false;
        }
        int serving = Math.max(0, group.serving - group.unknownChecks);
        int missing = Math.max(0, group.desired - serving);
        return JobStatistics.allowance(jobState, name, group.desired)
                .state(serving, missing, missing, false)
                .down();
    }

    private static void send(JobState jobState, String name, @Nullable GroupSample sample) {
        GroupTally group = jobState.group(name);
        if (!Objects.equals(sample, group.sample)) {
            group.sample = sample;
            send(jobState, event(jobState, name).sample(sample));
        }
    }

    private static void send(JobState jobState, SlaEventBuilder event) {
        if (wanted(jobState.policy)) {
            jobState.context.send(event.build());
        }
    }

    /** Whether a stream that is made from samples is written. */
    static boolean wanted(Policy policy) {
        return policy.writes(StreamName.SLA_STATS) || policy.writes(StreamName.MAINTENANCE);
    }

    /** Withdraws the samples if the settings have disabled those streams, and resends them if re-enabled. */
    static void followSettings(JobState jobState) {
        boolean measured = wanted(jobState.policy);
        if (jobState.tally.unmeasured == measured) {
            jobState.tally.unmeasured = !measured;
            jobState.tally.groups.forEach((name, group) -> {
                if (group.sample != null) {
                    jobState.context.send(event(jobState, name)
                            .sample(measured ? group.sample : null)
                            .build());
                }
            });
        }
    }

    /** Counts an incident for a group whose {@code availability} episode has just fired. */
    static void countIncident(JobState jobState, String name) {
        send(jobState, event(jobState, name).incident(true));
    }

    /** Whether a task, after this newest report, is known never to have served, and still may. */
    static boolean awaited(@Nullable TaskRecord known, Task task) {
        boolean starting = task.state() == TaskState.PENDING || task.state() == TaskState.STARTING;
        boolean justCreated = task.stamp().time().equals(task.created());
        boolean neverServed = known == null ? (starting && task.restarts() == 0) || justCreated : known.awaited();
        // A paused task is not timed, since the pause would inflate its time to serve.
        return neverServed
                && !InstanceAvailability.serving(task)
                && !task.paused()
                && !task.state().ended();
    }

    /** The time from a task's creation to its first serving, after this change; null while that is not known. */
    static @Nullable Long millisToServe(@Nullable TaskRecord before, TaskRecord after, long now) {
        if (before == null) {
            return after.task().millisToServe();
        }
        if (!before.awaited() || !InstanceAvailability.serving(after.task())) {
            return before.millisToServe();
        }
        Instant served = Uptime.changedAt(before.task(), after.task(), now);
        return Math.max(0, Duration.between(after.created(), served).toMillis());
    }

    /** Notes a task's time to serve, if this change has made it known. Only one that was watched is a sample. */
    static void noteServing(JobState jobState, @Nullable TaskRecord before, TaskRecord after) {
        Task task = after.task();
        Long millis = after.millisToServe();
        if (millis == null || (before != null && before.millisToServe() != null)) {
            return;
        }
        // A snapshot lists the tasks in any order, and one that has ended is not the newest if there is another.
        BinaryOperator<Long> pick = (known, own) -> task.state().ended() ? known : own;
        if (jobState.job().type() == JobType.SERVICE) {
            GroupTally group = jobState.group(task.group());
            group.millisToServe = pick.apply(requireNonNullElse(group.millisToServe, millis), millis);
            if (before != null) {
                send(jobState, event(jobState, task.group()).millisToServe(millis));
            }
        } else if (jobState.job().type() == JobType.SYSTEM && task.node() != null) {
            jobState.touch(task.node()).millisToServe.merge(task.group(), millis, pick);
        }
    }

    private static SlaEventBuilder event(JobState jobState, String group) {
        return SlaEventBuilder.builder().clock(jobState.now()).job(jobState.id).group(group);
    }
}
