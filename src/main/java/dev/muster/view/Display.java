package dev.muster.view;

import dev.muster.log.row.ClientStatus;
import dev.muster.log.row.JobStatsRow;
import dev.muster.rules.SummaryText;
import dev.muster.state.cluster.UpdateStatus;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How the readers show times, ids and states. */
public final class Display {
    /** A UUID. Its first group is the short form that people use. */
    public static final Pattern UUID = Pattern.compile("([0-9a-f]{8})(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}");

    private Display() {}

    /** Null if the scheduler has not scheduled another try. */
    public static @Nullable String nextTry(@Nullable Instant time) {
        return SummaryText.nextTry(time, Long.MIN_VALUE);
    }

    public static String shortId(String id) {
        Matcher uuid = UUID.matcher(id);
        return uuid.matches() ? uuid.group(1) : id;
    }

    /** The label of a constant. One that a newer Muster wrote is read as null. */
    public static String label(@Nullable Enum<?> constant) {
        return constant == null ? "other" : constant.toString();
    }

    /** A job's status on a node, for people. The records spell one of them in the camel case of Nomad's UI. */
    public static String clientStatus(String label) {
        return label.equals(ClientStatus.NOT_SCHEDULED.toString()) ? "not scheduled" : label;
    }

    /** How an update or a first deployment stands, in words that can follow either noun. */
    private static String deployment(UpdateStatus status) {
        return switch (status) {
            case ROLLING_FORWARD -> "under way";
            case ROLL_FORWARD_PAUSED -> "paused";
            case ROLL_FORWARD_AWAITING_PULSE -> "awaits a pulse";
            case ROLLED_FORWARD -> "succeeded";
            case ROLLING_BACK -> "rolling back";
            case ROLL_BACK_PAUSED -> "paused while rolling back";
            case ROLL_BACK_AWAITING_PULSE -> "awaits a pulse while rolling back";
            case ROLLED_BACK -> "rolled back";
            case ABORTED -> "aborted";
            case ERROR -> "failed with an error";
            case FAILED -> "failed";
        };
    }

    /** How the job's newest deployment stands; null if it has had none. */
    public static @Nullable String deployment(JobStatsRow job) {
        if (Boolean.TRUE.equals(job.awaitingPromotion())) {
            return "awaits the promotion of its canaries";
        }
        return job.updateStatus() == null ? null : deployment(job.updateStatus());
    }

    /** Counts the items by kind, in the order in which the kinds first appear. */
    public static <T> Map<String, Long> tally(List<T> items, Function<T, String> kind) {
        return items.stream().collect(Collectors.groupingBy(kind, LinkedHashMap::new, Collectors.counting()));
    }

    /** The same in words, such as {@code 2 down, 1 ready}. */
    public static <T> String counts(List<T> items, Function<T, String> kind) {
        return tally(items, kind).entrySet().stream()
                .map(count -> count.getValue() + " " + count.getKey())
                .collect(Collectors.joining(", "));
    }
}
