package dev.muster.rules;

import static java.util.Objects.requireNonNullElse;

import dev.muster.input.update.SchedulerText;
import dev.muster.state.cluster.Check;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.violation.Subject;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Pieces of the sentence that sums up a violation. */
public final class SummaryText {
    /** How many names a finding lists. */
    public static final int LISTED = 20;

    private static final int SPELLED_OUT = 3;

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private SummaryText() {}

    /** Cuts a scheduler's text to what a row or a summary may hold. */
    public static String cut(String text) {
        return SchedulerText.cut(text);
    }

    /** A summary is read hours later, so it gives clock times and never ages. */
    public static String time(Instant time) {
        return TIME.format(time) + " UTC";
    }

    public static String time(long millis) {
        return time(Instant.ofEpochMilli(millis));
    }

    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /** Gives "a", "a and b", or "a, b, c and 4 more". */
    public static String list(Collection<String> names) {
        List<String> shown = new ArrayList<>(names.stream().limit(SPELLED_OUT).toList());
        if (names.size() > shown.size()) {
            shown.add(names.size() - shown.size() + " more");
        }
        int last = shown.size() - 1;
        return last < 1
                ? String.join("", shown)
                : String.join(", ", shown.subList(0, last)) + " and " + shown.get(last);
    }

    /** The names that a finding carries beside its summary. */
    public static List<String> listed(List<String> names) {
        return names.stream().limit(LISTED).toList();
    }

    /** Gives " on a and b", or nothing. */
    public static String on(Collection<String> nodes) {
        return nodes.isEmpty() ? "" : " on " + list(nodes);
    }

    /** A duration cut to its two largest units, such as {@code 3m5s} or {@code 2d4h}. A negative one is {@code 0s}. */
    public static String age(Duration age) {
        if (age.toDays() > 0) {
            return age.toDays() + "d" + (age.toHoursPart() > 0 ? age.toHoursPart() + "h" : "");
        }
        Duration shown = age.toHours() > 0 ? age.truncatedTo(ChronoUnit.MINUTES) : age;
        return duration(Math.max(0, shown.toMillis()));
    }

    public static String duration(long millis) {
        long seconds = millis / 1000;
        StringBuilder text = new StringBuilder();
        if (seconds >= 3600) {
            text.append(seconds / 3600).append('h');
        }
        if (seconds % 3600 >= 60) {
            text.append(seconds % 3600 / 60).append('m');
        }
        return seconds % 60 > 0 || text.isEmpty() ? text + (seconds % 60 + "s") : text.toString();
    }

    public static String job(Job job) {
        return job.id().namespace() + "/"
                + requireNonNullElse(job.name(), job.id().job());
    }

    /** The job's name, followed by the group's unless that is the default group. */
    public static String group(Job job, String group) {
        return group.equals(Group.DEFAULT) ? job(job) : job(job) + " (group " + group + ")";
    }

    public static String node(Subject subject) {
        return requireNonNullElse(subject.nodeName(), String.valueOf(subject.node()));
    }

    /** The sorted names of the nodes that these tasks are or were on. */
    public static List<String> nodes(Collection<Task> tasks) {
        return tasks.stream()
                .map(SummaryText::node)
                .filter(Objects::nonNull)
                .distinct()
                .sorted(TextOrder.CODE_POINTS)
                .toList();
    }

    private static @Nullable String node(Task task) {
        if (task.nodeName() != null) {
            return task.nodeName();
        }
        return task.listedNodeName() != null ? task.listedNodeName() : task.node();
    }

    /** Returns " (disk full; exit code 2; next try at ...)" for the task with the most details, or the empty string. */
    public static String why(Collection<Task> tasks, long now) {
        return tasks.stream()
                .min(mostDetailedFirst(now))
                .map(task -> aside(task.message(), exit(task), nextTry(task.nextTry(), now)))
                .orElse("");
    }

    /** Gives "; see task ID" for the one of these whose logs tell most, or nothing if none has had a node. */
    public static String seeTask(Collection<Task> tasks, long now) {
        return seeTask(tasks.stream()
                .filter(task -> task.node() != null)
                .min(Comparator.comparing((Task task) -> task.state() == TaskState.LOST)
                        .thenComparing(mostDetailedFirst(now)))
                .map(Task::id)
                .orElse(null));
    }

    /** The id is whole, since a prefix can be ambiguous to the scheduler's own commands. */
    public static String seeTask(@Nullable String id) {
        return id == null ? "" : "; see task " + id;
    }

    private static Comparator<Task> mostDetailedFirst(long now) {
        return Comparator.comparing((Task task) -> task.message() == null)
                .thenComparing(task -> exit(task) == null)
                .thenComparing(task -> nextTry(task.nextTry(), now) == null);
    }

    private static @Nullable String exit(Task task) {
        if (task.oomKilled()) {
            return "out of memory";
        }
        Integer code = task.exitCode();
        boolean quoted = task.message() != null && task.message().contains("code " + code);
        return code != null && code != 0 && !quoted && !task.stoppedOnPurpose() ? "exit code " + code : null;
    }

    /** Null unless the try is still to come. */
    public static @Nullable String nextTry(@Nullable Instant time, long now) {
        return time == null || time.toEpochMilli() <= now ? null : "next try at " + time(time);
    }

    /** Gives " (a; b)" of the parts that are not null, or nothing. */
    public static String aside(@Nullable String... parts) {
        String text = Arrays.stream(parts).filter(Objects::nonNull).collect(Collectors.joining("; "));
        return text.isEmpty() ? "" : " (" + text + ")";
    }

    /** Gives "; placement fails: ..." for those of these groups that the scheduler cannot place, or nothing. */
    public static String placementFailure(Job job, Collection<String> groups) {
        List<String> reasons = groups.stream()
                .filter(group -> job.placementFailure(group) != null)
                .map(group -> (groups.size() > 1 ? "group " + group + ": " : "") + job.placementFailure(group))
                .toList();
        return reasons.isEmpty() ? "" : "; placement fails: " + list(reasons);
    }

    /** Gives " (failing check: a)" for the checks that keep these tasks from serving, or nothing. */
    public static String checks(Collection<Task> tasks) {
        return failingChecks(tasks.stream()
                .map(Task::blockingCheck)
                .filter(Objects::nonNull)
                .map(Check::name)
                .toList());
    }

    /** The same for checks by name. */
    public static String failingChecks(Collection<String> names) {
        return names.isEmpty() ? "" : " (" + failing(names) + ")";
    }

    /** Gives "failing check: a" or "failing checks: a and b". */
    public static String failing(Collection<String> checks) {
        List<String> names =
                checks.stream().distinct().sorted(TextOrder.CODE_POINTS).toList();
        return cut((names.size() == 1 ? "failing check: " : "failing checks: ") + list(names));
    }

    /** The names of failing checks as a row carries them; null if there are none. */
    public static @Nullable List<String> checkNames(Collection<String> names) {
        return names.isEmpty()
                ? null
                : listed(names.stream()
                        .sorted(TextOrder.CODE_POINTS)
                        .map(SummaryText::cut)
                        .toList());
    }

    /** Says that the scheduler has given up on this many instances. */
    public static String abandoned(int instances) {
        return "the scheduler will not try " + count(instances, "instance") + " again, so a person must act";
    }
}
