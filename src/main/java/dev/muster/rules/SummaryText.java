package dev.muster.rules;

import static java.util.Objects.requireNonNullElse;

import dev.muster.state.Group;
import dev.muster.state.Job;
import dev.muster.state.Subject;
import dev.muster.state.Task;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Pieces of the sentence that sums up a violation. */
public final class SummaryText {
    /** How many names a finding lists. */
    private static final int LISTED = 20;

    private static final int SPELLED_OUT = 3;

    /** How much of a scheduler's own text is kept. */
    private static final int QUOTED_CHARS = 200;

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private SummaryText() {}

    /** Cuts a scheduler's text to what a row or a summary may hold, never inside a character. */
    public static String cut(String text) {
        return text.codePointCount(0, text.length()) <= QUOTED_CHARS
                ? text
                : text.substring(0, text.offsetByCodePoints(0, QUOTED_CHARS - 1)) + "…";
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

    /** Names the group only where that tells something. */
    public static String group(Job job, String group) {
        return group.equals(Group.DEFAULT) ? job(job) : job(job) + " (group " + group + ")";
    }

    public static String node(Subject subject) {
        return requireNonNullElse(subject.nodeName(), String.valueOf(subject.node()));
    }

    /** The sorted names of the nodes that these tasks are or were on. */
    public static List<String> nodes(Collection<Task> tasks) {
        return tasks.stream()
                .map(task -> task.nodeName() != null ? task.nodeName() : task.node())
                .filter(Objects::nonNull)
                .distinct()
                .sorted(TextOrder.CODE_POINTS)
                .toList();
    }

    /** Gives " (out of memory)" or " (exit code 2)" for the first of the tasks that tells, or nothing. */
    public static String exit(Collection<Task> tasks) {
        for (Task task : tasks) {
            if (task.oomKilled()) {
                return " (out of memory)";
            }
            if (task.exitCode() != null && task.exitCode() != 0 && !task.stoppedOnPurpose()) {
                return " (exit code " + task.exitCode() + ")";
            }
        }
        return "";
    }
}
