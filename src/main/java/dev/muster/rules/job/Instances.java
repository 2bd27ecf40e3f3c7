package dev.muster.rules.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.rules.InstanceAvailability;
import dev.muster.rules.Rankings;
import dev.muster.rules.Store;
import dev.muster.state.Due;
import dev.muster.state.Instance;
import dev.muster.state.InstanceBuilder;
import dev.muster.state.Job;
import dev.muster.state.Ranking;
import dev.muster.state.Reservation;
import dev.muster.state.Share;
import dev.muster.state.Task;
import dev.muster.state.TaskRecord;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sorts a job's tasks into instances, and keeps each instance's cause, crashes and reservation. */
final class Instances {
    private final JobBook book;
    private final Store.Table<String, Instance> table;

    Instances(JobBook book) {
        this.book = book;
        this.table = book.tables.instances();
    }

    static String key(String group, int number) {
        return number + "#" + group;
    }

    private String key(Task task) {
        if (book.job().type().perNode()) {
            return task.node() == null
                    ? "task#" + task.id()
                    : "node#" + task.node().length() + "#" + task.node() + task.group();
        }
        return task.instance() == null ? "task#" + task.id() : key(task.group(), task.instance());
    }

    /** Follows the change of a task. The table of tasks already has the new record. */
    void change(@Nullable TaskRecord before, @Nullable TaskRecord after) {
        boolean stays = before != null
                && after != null
                && key(before.task()).equals(key(after.task()))
                && before.task().group().equals(after.task().group());
        Instance instance = null;
        if (before != null) {
            instance = without(requireNonNull(table.get(key(before.task()))), before);
            if (!stays) {
                save(instance);
            }
        }
        if (after != null) {
            Task task = after.task();
            if (!stays) {
                Integer number = book.job().type().perNode() ? null : task.instance();
                instance = requireNonNullElse(table.get(key(task)), Instance.empty(key(task), task.group(), number));
            }
            save(follow(with(requireNonNull(instance), after), before == null ? null : before.task(), task));
        }
    }

    private static Instance without(Instance instance, TaskRecord record) {
        return instance.edit()
                .tasks(Rankings.remove(instance.tasks(), record.mark()))
                .open(instance.open().stream()
                        .filter(id -> !id.equals(record.task().id()))
                        .toList())
                .build();
    }

    private Instance with(Instance instance, TaskRecord record) {
        if (!instance.tasks().latest().isEmpty()) {
            expireIfOverdue(book.task(instance.tasks().latest().get(0).id()));
        }
        List<String> open = record.task().state().ended()
                ? instance.open()
                : Stream.concat(
                                instance.open().stream(),
                                Stream.of(record.task().id()))
                        .toList();
        return instance.edit()
                .tasks(Rankings.add(instance.tasks(), record.mark()))
                .open(open)
                .build();
    }

    /** A task that outlived the retention as the newest of its instance gets another look when that may have changed. */
    void expireIfOverdue(TaskRecord record) {
        if (record.expires() <= book.now()) {
            book.tables.agenda().add(book.now(), Due.Kind.TASK, record.task().id());
        }
    }

    private Instance follow(Instance instance, @Nullable Task before, Task after) {
        InstanceBuilder next = instance.edit().cause(Causes.next(instance.cause(), before, after));
        int crashes = Causes.crashes(before, after);
        if (crashes > 0) {
            // A stream that is joined late repeats failures that are long past.
            long time = before == null && after.ended() != null
                    ? Math.min(book.now(), after.ended().toEpochMilli())
                    : book.now();
            next.crashes(CrashLoops.record(book, instance, time, crashes));
        }
        return next.build();
    }

    /** Whether this task is all that says that its instance is done or retired, so that it cannot expire. */
    boolean dependsOn(TaskRecord record) {
        Instance instance = requireNonNull(table.get(key(record.task())));
        return (book.job().type().runsToCompletion() || instance.share().retired())
                && record.mark().equals(Rankings.latest(instance.tasks()));
    }

    /** Looks at an instance again because time has passed. */
    void review(String key) {
        Instance instance = table.get(key);
        if (instance != null) {
            Reservation held = instance.reservation();
            save(
                    held != null && held.expires() <= book.now()
                            ? instance.edit().reservation(null).build()
                            : instance);
        }
    }

    /** Looks at all instances again because the settings may have changed. */
    void reviewAll() {
        table.all().values().forEach(this::save);
        List.copyOf(book.tally.groups.keySet()).forEach(group -> CrashLoops.recount(book, group));
    }

    /** Recounts the instances that a new job record makes desired, or no longer so. */
    void resize(Job before) {
        Job after = book.job();
        if (before.groups().isEmpty() != after.groups().isEmpty()) {
            table.all().values().forEach(this::save);
            return;
        }
        Set<String> groups = new HashSet<>();
        Stream.concat(before.groups().stream(), after.groups().stream()).forEach(group -> groups.add(group.name()));
        for (String group : groups) {
            int was = Shares.count(before, group);
            int is = Shares.count(after, group);
            for (Instance instance : numbered(group, Math.min(was, is), Math.max(was, is))) {
                // What happened to an instance before it was scaled away or stopped does not make its return a failure.
                boolean returns = is > was && !instance.share().present();
                save(returns ? instance.edit().cause(null).build() : instance);
            }
        }
    }

    private List<Instance> numbered(String group, int from, int to) {
        if (to - from > book.tally.records) {
            return book.instances(group).stream()
                    .filter(instance ->
                            instance.number() != null && instance.number() >= from && instance.number() < to)
                    .toList();
        }
        return IntStream.range(from, to)
                .mapToObj(number -> table.get(key(group, number)))
                .filter(Objects::nonNull)
                .toList();
    }

    /** Stores an instance, and exchanges its old share of the tallies for its new one. */
    void save(Instance changed) {
        Ranking tasks = Rankings.refill(
                changed.tasks(),
                () -> book.tasks().stream()
                        .filter(record -> key(record.task()).equals(changed.key()))
                        .map(TaskRecord::mark));
        List<Task> open = book.open(changed);
        InstanceBuilder next = changed.edit().tasks(tasks).cause(Causes.standing(changed.cause(), open));
        for (Task task : open) {
            if (InstanceAvailability.serving(task)) {
                next.cause(null);
                if (frees(changed.reservation(), task)) {
                    next.reservation(null);
                }
            }
        }
        Instance instance = next.build();
        Share share = Shares.exchange(book, instance, open);
        if (changed.share().retired() && !share.retired() && tasks.size() > 0) {
            expireIfOverdue(requireNonNull(book.newest(instance)));
        }
        boolean empty = tasks.size() == 0 && instance.reservation() == null;
        table.set(instance.key(), empty ? null : next.share(share).build());
    }

    private static boolean frees(@Nullable Reservation reservation, Task serving) {
        if (reservation == null) {
            return false;
        }
        Integer restarts = reservation.runs().get(serving.id());
        return restarts == null || (reservation.inPlace() && serving.restarts() > restarts);
    }
}
