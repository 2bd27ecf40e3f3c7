package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;

import dev.muster.rules.Causes;
import dev.muster.rules.InstanceAvailability;
import dev.muster.rules.Rankings;
import dev.muster.rules.Store;
import dev.muster.state.Due;
import dev.muster.state.Ranking;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Task;
import dev.muster.state.job.Contribution;
import dev.muster.state.job.Instance;
import dev.muster.state.job.InstanceBuilder;
import dev.muster.state.job.Reservation;
import dev.muster.state.job.TaskRecord;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sorts a job's tasks into instances, and keeps each instance's cause, crashes and reservation. */
final class Instances {
    private final JobState jobState;
    private final Store.Table<String, Instance> table;

    Instances(JobState jobState) {
        this.jobState = jobState;
        this.table = jobState.tables.instances();
    }

    static String key(String group, int number) {
        return number + "#" + group;
    }

    private String key(Task task) {
        if (jobState.job().type().perNode()) {
            return task.node() == null
                    ? "task#" + task.id()
                    : "node#" + task.node().length() + "#" + task.node() + task.group();
        }
        return task.instance() == null ? "task#" + task.id() : key(task.group(), task.instance());
    }

    /** Applies a task's change to its instance. The table of tasks already has the new record. */
    void change(@Nullable TaskRecord before, @Nullable TaskRecord after) {
        if (before != null && after != null && sameInstance(before.task(), after.task())) {
            save(follow(known(before), before, after, before.task()));
            return;
        }
        if (before != null) {
            save(follow(known(before), before, null, null));
        }
        if (after != null) {
            Task task = after.task();
            String key = key(task);
            Instance instance = table.get(key);
            if (instance == null) {
                instance =
                        Instance.empty(key, task.group(), jobState.job().type().perNode() ? null : task.instance());
            }
            save(follow(instance, null, after, before == null ? null : before.task()));
        }
    }

    private boolean sameInstance(Task one, Task other) {
        return one.group().equals(other.group())
                && (jobState.job().type().perNode()
                        ? Objects.equals(one.node(), other.node())
                        : Objects.equals(one.instance(), other.instance()));
    }

    private Instance known(TaskRecord record) {
        return requireNonNull(table.get(key(record.task())));
    }

    /**
     * The instance after one record of a task has left it and another has entered.
     *
     * @param previous the task's preceding report, even if that belonged to another instance
     */
    private Instance follow(
            Instance instance, @Nullable TaskRecord leaving, @Nullable TaskRecord entering, @Nullable Task previous) {
        Ranking tasks = instance.tasks();
        if (leaving == null || entering == null || !leaving.created().equals(entering.created())) {
            tasks = leaving == null ? tasks : Rankings.remove(tasks, leaving.mark());
            if (entering != null && !tasks.latest().isEmpty() && keepsNewest(instance)) {
                expireIfOverdue(jobState.task(tasks.latest().get(0).id()));
            }
            tasks = entering == null ? tasks : Rankings.add(tasks, entering.mark());
        }
        InstanceBuilder next = instance.edit().tasks(tasks);
        if (isOpen(leaving) != isOpen(entering)) {
            List<String> open = new ArrayList<>(instance.open());
            if (isOpen(leaving)) {
                open.remove(requireNonNull(leaving).task().id());
            } else {
                open.add(requireNonNull(entering).task().id());
            }
            next.open(open.isEmpty() ? List.of() : open);
        }
        if (entering != null) {
            Task task = entering.task();
            boolean meantToEnd = jobState.job().type().runsToCompletion() || jobState.finishedWork(task);
            if (previous == null && task.baseline() && jobState.job().type() == JobType.SERVICE) {
                // A snapshot does not show when the instance last served, so assume that it did until this task was
                // created.
                long created = Math.min(jobState.now(), entering.created().toEpochMilli());
                next.downSince(Math.max(instance.downSince(), created));
            }
            return Crashes.follow(
                    jobState, Twins.follow(jobState, next.build(), previous, task, meantToEnd), previous, task);
        }
        Twins.forget(jobState.group(instance.group()), requireNonNull(leaving).task());
        return next.build();
    }

    private static boolean isOpen(@Nullable TaskRecord record) {
        return record != null && !record.task().state().ended();
    }

    /** Schedules another expiry check for a task that was kept past its retention as the newest of its instance. */
    void expireIfOverdue(TaskRecord record) {
        if (record.expires() <= jobState.now()) {
            jobState.tables
                    .deadlines()
                    .add(jobState.now(), Due.Kind.TASK, record.task().id());
        }
    }

    /**
     * Whether the task must not expire, because its instance's outcome, retirement or crash loop is derived from it.
     */
    boolean dependsOn(TaskRecord record) {
        Instance instance = known(record);
        return keepsNewest(instance) && record.mark().equals(Rankings.latest(instance.tasks()));
    }

    private boolean keepsNewest(Instance instance) {
        return jobState.job().type().runsToCompletion() || restsOnNewest(instance.contribution());
    }

    private static boolean restsOnNewest(Contribution contribution) {
        return contribution.retired() || contribution.abandoned() || contribution.downAfterLoop();
    }

    /** Recomputes an instance at one of its deadlines, and drops its reservation if that has expired. */
    void review(String key) {
        Instance instance = table.get(key);
        if (instance != null) {
            Reservation held = instance.reservation();
            save(
                    held != null && held.expires() <= jobState.now()
                            ? instance.edit().reservation(null).build()
                            : instance);
        }
    }

    /** Recomputes all instances, since the settings may have changed. */
    void reviewAll() {
        table.all().values().forEach(instance -> save(Crashes.recount(jobState, instance)));
    }

    /** Recounts the instances that a new job record makes desired, or no longer so. */
    void resize(Job before) {
        Job after = jobState.job();
        // Other meta may select an override with another minUptime.
        if (before.minUptimeMillis() != after.minUptimeMillis()
                || !before.meta().equals(after.meta())
                || (after.groups().isEmpty() && JobTables.unreported(before) != JobTables.unreported(after))) {
            table.all().values().forEach(this::save);
        }
        if (before.groups().equals(after.groups())
                && before.stopped() == after.stopped()
                && before.launcher() == after.launcher()) {
            return;
        }
        boolean stoppedBatch = after.type() == JobType.BATCH && (before.stopped() || after.stopped());
        if (before.groups().isEmpty() != after.groups().isEmpty()
                || (stoppedBatch && !before.groups().equals(after.groups()))) {
            table.all().values().forEach(this::save);
            return;
        }
        if (jobState.tally.records == 0) {
            return;
        }
        Set<String> groups = new HashSet<>();
        Stream.concat(before.groups().stream(), after.groups().stream()).forEach(group -> groups.add(group.name()));
        for (String group : groups) {
            int was = Contributions.count(before, group);
            int is = Contributions.count(after, group);
            List<Instance> affected = numbered(group, Math.min(was, is), Math.max(was, is));
            if (was - is > affected.size() && jobState.tally.groups.containsKey(group)) {
                Vacancies.close(jobState.group(group), was - is - affected.size());
            }
            for (Instance instance : affected) {
                // Clear the old cause of an instance that is desired again, so that it counts as new and not as failed.
                boolean returns = is > was && !instance.contribution().present();
                save(returns ? instance.edit().cause(null).build() : instance);
            }
        }
    }

    private List<Instance> numbered(String group, int from, int to) {
        if (to - from > jobState.tally.records) {
            return jobState.instances(group).stream()
                    .filter(instance ->
                            instance.number() != null && instance.number() >= from && instance.number() < to)
                    .toList();
        }
        return IntStream.range(from, to)
                .mapToObj(number -> table.get(key(group, number)))
                .filter(Objects::nonNull)
                .toList();
    }

    /** Stores an instance, and replaces its old contribution to the tallies with its new one. */
    void save(Instance changed) {
        Ranking tasks = Rankings.refill(
                changed.tasks(),
                () -> jobState.tasks().stream()
                        .filter(record -> key(record.task()).equals(changed.key()))
                        .map(TaskRecord::mark));
        List<Task> open = jobState.open(changed);
        List<Task> own = Twins.ofOwnSlot(jobState.group(changed.group()), open);
        InstanceBuilder next = changed.edit().tasks(tasks).cause(Causes.standing(changed.cause(), own));
        for (Task task : open) {
            if (InstanceAvailability.serving(task)) {
                next.cause(null);
                if (frees(changed.reservation(), task)) {
                    next.reservation(null);
                }
            }
        }
        Instance instance = next.build();
        Contribution contribution = Contributions.of(jobState, instance, open);
        if (jobState.job().type() == JobType.SERVICE) {
            instance = Vacancies.follow(jobState, instance, contribution);
            contribution = Contributions.timed(contribution, instance);
            InstanceMarks.update(jobState, instance, contribution, open);
        }
        Contributions.exchange(jobState, instance.group(), changed.contribution(), contribution);
        if (restsOnNewest(changed.contribution()) && !restsOnNewest(contribution) && tasks.size() > 0) {
            expireIfOverdue(requireNonNull(jobState.newest(instance)));
        }
        boolean empty =
                tasks.size() == 0 && instance.reservation() == null && !Crashes.outlivesTasks(jobState, instance);
        table.set(
                instance.key(),
                empty ? null : instance.edit().contribution(contribution).build());
    }

    private static boolean frees(@Nullable Reservation reservation, Task serving) {
        if (reservation == null) {
            return false;
        }
        Integer restarts = reservation.runs().get(serving.id());
        return restarts == null || (reservation.inPlace() && serving.restarts() > restarts);
    }
}
