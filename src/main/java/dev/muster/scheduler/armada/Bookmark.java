package dev.muster.scheduler.armada;

import static java.util.Objects.requireNonNullElse;

import dev.muster.state.cluster.Job;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How far a job's events have been applied. It is kept in the job's note as {@code EVENT/RUNS}, so that text is a
 * stored format.
 *
 * @param runs how many runs have been numbered; older ones may have expired
 */
record Bookmark(EventId event, int runs) {
    private static final Bookmark NONE = new Bookmark(new EventId(-1, 0, 0), 0);
    private static final Pattern NOTE = Pattern.compile("([\\d:]+)/(\\d{1,9})");

    /** A job that another format wrote has no note, or one of that format. */
    static Bookmark of(@Nullable Job job) {
        Matcher note = NOTE.matcher(job == null ? "" : requireNonNullElse(job.note(), ""));
        return note.matches()
                ? EventId.parse(note.group(1))
                        .map(event -> new Bookmark(event, Integer.parseInt(note.group(2))))
                        .orElse(NONE)
                : NONE;
    }

    String note() {
        return event + "/" + runs;
    }
}
