package dev.muster.upgrade;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.log.row.StreamName;
import dev.muster.rules.Causes;
import dev.muster.rules.Counts;
import dev.muster.rules.RuleContext;
import dev.muster.rules.job.JobTables;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobStatus;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Outcome;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.coverage.CoverageEvent;
import dev.muster.state.coverage.Placement;
import dev.muster.state.job.Crash;
import dev.muster.state.job.GroupTally;
import dev.muster.state.job.Instance;
import dev.muster.state.job.InstanceBuilder;
import dev.muster.state.job.JobTally;
import dev.muster.state.job.Outage;
import dev.muster.state.job.ScaleUp;
import dev.muster.state.job.TaskRecord;
import dev.muster.state.node.NodeEventBuilder;
import dev.muster.state.node.NodeTask;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Rule;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Converts a job stored by release 0.1.0, filling in the new fields so that the upgrade itself fires no alert. */
final class FirstReleaseJob {
    /**
     * The fields of a stored job tally that {@link JobTally} no longer has.
     *
     * @param format 2 once release 0.2.0 has migrated or created the job
     */
    record TallyFields(
            int format, @Nullable Episode pending, @Nullable Episode batchFailed, Map<String, GroupFields> groups) {}

    /**
     * @param vacated the places without an instance, by cause
     * @param rose when the group's count last rose
     * @param rising a rise that had not been judged yet
     */
    record GroupFields(
            @Nullable Episode availability,
            @Nullable Episode crashLoop,
            Map<Reason, Integer> vacated,
            long rose,
            @Nullable Long rising) {
        long lastRise() {
            return Math.max(rose, requireNonNullElse(rising, rose));
        }
    }

    /** @param crashes their clock times */
    record InstanceFields(@Nullable List<Long> crashes) {}

    private final JobTables tables;
    private final JobTally tally;
    private final TallyFields fields;
    private final RuleContext context;
    private final Job job;

    FirstReleaseJob(JobTables tables, JobTally tally, TallyFields fields, RuleContext context) {
        this.tables = tables;
        this.tally = tally;
        this.fields = fields;
        this.context = context;
        this.job = JobTables.effective(requireNonNull(tally.id), tables.job().get());
    }

    void migrateTally() {
        copyEpisode(fields.pending(), Rule.PENDING, tally.episodes);
        copyEpisode(fields.batchFailed(), Rule.BATCH_FAILED, tally.episodes);
        tally.endedCancelled = dead() && !failed();
        fields.groups().forEach((name, stored) -> migrate(requireNonNull(tally.groups.get(name)), stored));
    }

    private static void copyEpisode(@Nullable Episode episode, Rule rule, Map<Rule, Episode> episodes) {
        if (episode != null) {
            episodes.put(rule, episode);
        }
    }

    private boolean dead() {
        return job.type().runsToCompletion()
                && (job.status() != null
                        ? job.status() == JobStatus.DEAD
                        : tally.runs.runs() > 0
                                && tally.states.keySet().stream().allMatch(TaskState::ended));
    }

    /** That release called batch work failed only if an instance had failed and none was cancelled. */
    private boolean failed() {
        Set<Outcome> outcomes = tally.groups.entrySet().stream()
                .filter(group -> job.groups().isEmpty() || job.group(group.getKey()) != null)
                .flatMap(group -> group.getValue().outcomes.keySet().stream())
                .collect(Collectors.toSet());
        return outcomes.contains(Outcome.FAILED) && !outcomes.contains(Outcome.CANCELLED);
    }

    /** Gives each instance the group's grace period. The update grace was unbounded in 0.1.0, so it starts now. */
    private void migrate(GroupTally group, GroupFields stored) {
        long rose = stored.lastRise();
        copyEpisode(stored.availability(), Rule.AVAILABILITY, group.episodes);
        copyEpisode(stored.crashLoop(), Rule.CRASH_LOOP, group.episodes);
        group.scaleUps.add(new ScaleUp(rose, 0));
        stored.vacated()
                .forEach((cause, count) -> group.vacancies.put(new Outage(cause, false, rose, context.now()), count));
        int unexplained = group.desired - group.serving - Counts.total(group.outages) - Counts.total(stored.vacated());
        Counts.add(group.vacancies, new Outage(null, false, rose, context.now()), Math.max(0, unexplained));
        group.isShort = group.serving < group.desired;
    }

    /** Call it after {@link #migrateTally}. */
    Instance migrate(Instance instance, InstanceFields stored) {
        InstanceBuilder next = instance.edit();
        if (job.type() == JobType.SERVICE) {
            GroupFields group = fields.groups().get(instance.group());
            next.wantedSince(group == null ? 0 : group.lastRise()).downSince(context.now());
        }
        List<Task> recent = instance.tasks().latest().stream()
                .map(mark -> requireNonNull(tables.tasks().get(mark.id())).task())
                .toList();
        if (stored.crashes() != null && !recent.isEmpty() && !job.type().runsToCompletion()) {
            Task crashed = Causes.culprit(recent, Reason.FAILURE);
            long version = requireNonNullElse(crashed.specVersion(), job.specVersion());
            // Release 0.1.0 stored one crash per process, so deduplicate by time, unless that could resolve an open
            // episode.
            Stream<Long> times =
                    requireNonNull(tally.groups.get(instance.group())).episodes.containsKey(Rule.CRASH_LOOP)
                            ? stored.crashes().stream()
                            : stored.crashes().stream().distinct();
            next.recentCrashes(times.map(time -> new Crash(time, crashed.id(), null, version))
                    .toList());
        }
        return next.build();
    }

    /** Sends the later stages what that release did not tell them: the whole placement, and which tasks are expendable. */
    void announce() {
        if (job.type().perNode()) {
            context.send(CoverageEvent.ofJob(
                    context.now(),
                    job.id(),
                    Placement.of(job, tally.firstReported),
                    context.lastRemoval(StreamName.CLIENT_STATUS)));
        }
        for (TaskRecord record : tables.tasks().all().values()) {
            Task task = record.task();
            NodeTask held = NodeTask.of(task, job.type());
            if (!record.gone() && task.node() != null && task.state().active() && held.expendable()) {
                NodeEventBuilder event =
                        NodeEventBuilder.builder().clock(context.now()).nodeId(task.node());
                context.send(event.left(held).build());
                context.send(event.left(null).arrived(held).build());
            }
        }
    }
}
