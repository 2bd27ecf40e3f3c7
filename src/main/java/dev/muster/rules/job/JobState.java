package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.muster.rules.Policy;
import dev.muster.rules.Rankings;
import dev.muster.rules.RuleContext;
import dev.muster.rules.RuleSettings;
import dev.muster.rules.ViolationLifecycle;
import dev.muster.rules.job.row.DirtyRows;
import dev.muster.rules.job.view.JobFigures;
import dev.muster.rules.job.view.JobView;
import dev.muster.state.TimedId;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.JobStatus;
import dev.muster.state.cluster.Outcome;
import dev.muster.state.cluster.Rollout;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.job.GroupTally;
import dev.muster.state.job.Instance;
import dev.muster.state.job.JobTally;
import dev.muster.state.job.Presence;
import dev.muster.state.job.TaskRecord;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Access to one job's state for the duration of one event or evaluation, with the values derived from it. */
final class JobState implements JobView {

    final JobTables tables;
    final JobId id;
    final JobTally tally;
    final Policy policy;
    final RuleContext context;
    final DirtyRows dirtyRows;
    final JobJournal journal = new JobJournal(this);

    /** The presences that have changed, by node, until they are stored. */
    final Map<String, Presence> touched = new LinkedHashMap<>();

    private @Nullable Job record;
    private Job job;

    JobState(JobTables tables, JobTally tally, DirtyRows dirtyRows, Policy policy, RuleContext context) {
        this.dirtyRows = dirtyRows;
        this.tables = tables;
        this.tally = tally;
        this.id = requireNonNull(tally.id);
        this.policy = policy;
        this.context = context;
        this.record = tables.job().get();
        this.job = JobTables.effective(id, record);
    }

    @Override
    public @Nullable Job record() {
        return record;
    }

    void setRecord(@Nullable Job newest) {
        record = newest;
        job = JobTables.effective(id, newest);
        tables.job().set(newest);
    }

    @Override
    public Job job() {
        return job;
    }

    /** The job's meta, also after its deletion. */
    Map<String, String> meta() {
        return record == null ? Map.of() : record.meta();
    }

    @Override
    public Policy policy() {
        return policy;
    }

    @Override
    public long now() {
        return context.now();
    }

    /** The clock time at which to forget something that ended at this timestamp. A future timestamp counts as now. */
    long expiry(Instant ended) {
        return Math.min(ended.toEpochMilli(), now()) + policy.retention().toMillis();
    }

    /** Whether the job has rows. */
    boolean exists() {
        return job.status() != null || tally.runs.runs() > 0;
    }

    @Override
    public boolean required() {
        return tally.required;
    }

    @Override
    public boolean wantsTasks() {
        return exists() && !job.stopped() && !job.launcher();
    }

    @Override
    public Rollout rollout() {
        return tally.updates == null ? Rollout.NONE : tally.updates.rollout();
    }

    @Override
    public JobFigures figures() {
        return JobStatistics.figures(this);
    }

    @Override
    public int unknownChecks() {
        int tasks = 0;
        for (GroupTally group : tally.groups.values()) {
            tasks += group.unknownChecks;
        }
        return tasks;
    }

    @Override
    public @Nullable Outcome outcome() {
        return JobStatistics.outcome(this);
    }

    @Override
    public boolean dead() {
        if (!job.type().runsToCompletion()) {
            return false;
        }
        return job.status() != null
                ? job.status() == JobStatus.DEAD
                : exists() && tally.states.keySet().stream().allMatch(TaskState::ended);
    }

    /** When the job ended, if it has. */
    @Nullable
    Instant ended() {
        if (!job.stopped() && !dead()) {
            return null;
        }
        if (job.status() == null && dead()) {
            return tally.lastEnded;
        }
        return tally.endings.isEmpty()
                ? job.stamp().time()
                : tally.endings.get(0).time();
    }

    /** Whether a task has ended well in a job that was never reported, and so may be batch work. */
    boolean finishedWork(Task task) {
        return JobTables.unreported(job)
                && task.state() == TaskState.SUCCEEDED
                && requireNonNullElse(task.exitCode(), 0) == 0;
    }

    /** Whether the wanted counts have to be inferred from the tasks. */
    boolean inferred() {
        return job.groups().isEmpty();
    }

    @Override
    public List<String> groupNames() {
        if (!inferred()) {
            List<String> names = new ArrayList<>(job.groups().size());
            for (Group group : job.groups()) {
                names.add(group.name());
            }
            return names;
        }
        return tally.groups.entrySet().stream()
                .filter(group -> group.getValue().instances > 0)
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    GroupTally group(String name) {
        GroupTally group = tally.groups.get(name);
        if (group == null) {
            group = new GroupTally();
            tally.groups.put(name, group);
        }
        return group;
    }

    ViolationLifecycle lifecycle(Rule rule, @Nullable String group) {
        return ViolationLifecycle.ofJob(
                        policy, rule, Subject.of(id).group(group).build(), meta())
                .childOf(job().parent());
    }

    @Override
    public RuleSettings settings(Rule rule, @Nullable String group) {
        return lifecycle(rule, group).settings();
    }

    @Override
    public @Nullable Episode episode(Rule rule) {
        return tally.episodes.get(rule);
    }

    /** The job's presence on a node, marked as modified so that {@link Changes} stores it. */
    Presence touch(String node) {
        Presence presence = touched.get(node);
        if (presence == null) {
            presence = requireNonNullElseGet(tables.presences().get(node), Presence::new);
            touched.put(node, presence);
        }
        return presence;
    }

    TaskRecord task(String taskId) {
        return requireNonNull(tables.tasks().get(taskId));
    }

    /** All tasks that are not gone, oldest first. It costs in proportion to their number. */
    List<TaskRecord> tasks() {
        return tables.tasks().all().values().stream()
                .filter(task -> !task.gone())
                .sorted(Runs.OLDEST_FIRST)
                .toList();
    }

    @Nullable
    TaskRecord newest(Instance instance) {
        TimedId newest = Rankings.latest(instance.tasks());
        return newest == null ? null : task(newest.id());
    }

    @Override
    public List<Task> recentTasks(Instance instance) {
        return instance.tasks().latest().stream()
                .map(mark -> task(mark.id()).task())
                .toList();
    }

    @Override
    public List<Task> newestTasks(Predicate<Instance> filter) {
        return groupNames().stream()
                .flatMap(name -> instances(name).stream())
                .filter(instance -> instance.contribution().hasTask()
                        && !instance.contribution().surplus()
                        && filter.test(instance))
                .map(instance -> requireNonNull(newest(instance)).task())
                .toList();
    }

    List<Task> open(Instance instance) {
        List<Task> open = new ArrayList<>(instance.open().size());
        for (String taskId : instance.open()) {
            open.add(task(taskId).task());
        }
        return open;
    }

    @Override
    public List<Instance> instances(String group) {
        return tables.instances().all().values().stream()
                .filter(instance -> instance.group().equals(group))
                .sorted(Comparator.comparing(Instance::key))
                .toList();
    }
}
