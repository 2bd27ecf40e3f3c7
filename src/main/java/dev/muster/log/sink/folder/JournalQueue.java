package dev.muster.log.sink.folder;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.log.RecordLine;
import dev.muster.log.SerializedRecord;
import dev.muster.log.folder.JournalScope;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Puts the journal's lines in clock order, and numbers them. They come from several stages and subtasks, which race, while
 * a replay takes its time from the order of its lines. So a line is held until the watermark has reached it.
 */
final class JournalQueue {
    /**
     * The queue at a checkpoint, which stores the field names.
     *
     * @param reached the newest watermark, or clock time of a line
     * @param held the lines, in order
     */
    record State(JournalScope scope, long lastSeq, long reached, List<String> held) {}

    private record Held(long clock, long arrival, RecordLine line) {}

    private static final Comparator<Held> ORDER =
            Comparator.comparingLong(Held::clock).thenComparingLong(Held::arrival);
    private static final long SEQ_PER_MILLI = 1000;

    /** Bounds the memory, since one source can hold the watermark back for hours while another goes on. */
    static final int MAX_HELD = 100_000;

    private static final long MAX_DISORDER_MILLIS = 5000;

    private final Queue<Held> held = new PriorityQueue<>(ORDER);
    private final StreamFile file;
    private final Map<String, Long> metaKeys = new HashMap<>();
    private @Nullable Long violationsSince;
    private long wholeSince;
    private long lastSeq;
    private long reached;
    private long arrivals;

    /** The newest clock time of a line that has been written ahead of the watermark. */
    private long forcedUpTo;

    /** @param restored null if the journal begins here */
    JournalQueue(StreamFile file, FolderOutput.Journal settings, @Nullable State restored) {
        this.file = file;
        State state = requireNonNullElse(restored, new State(new JournalScope(0, Map.of(), null), 0, 0, List.of()));
        JournalScope scope = state.scope();
        wholeSince = scope.wholeSince();
        lastSeq = state.lastSeq();
        for (String json : state.held()) {
            RecordLine line = line(json.getBytes(StandardCharsets.UTF_8));
            held.add(new Held(requireNonNull(line.time()).toEpochMilli(), arrivals++, line));
        }
        reached = state.reached();
        settings.metaKeys().forEach(key -> metaKeys.put(key, scope.metaKeys().getOrDefault(key, reached)));
        violationsSince = settings.violations() ? requireNonNullElse(scope.violationsSince(), reached) : null;
    }

    void add(SerializedRecord record) throws IOException {
        long clock = requireNonNull(record.asOf());
        held.add(new Held(clock, arrivals++, line(record.json())));
        reached = Math.max(reached, clock);
        if (record.repeat() || clock < forcedUpTo - MAX_DISORDER_MILLIS) {
            wholeSince = Math.max(wholeSince, Math.max(clock, forcedUpTo));
        }
        if (held.size() > MAX_HELD) {
            forcedUpTo = Math.max(forcedUpTo, held.element().clock());
            write(held.remove());
        }
    }

    void release(long watermark) throws IOException {
        // Flink's final watermark says that the input has ended, not that all time has passed.
        reached = watermark == Long.MAX_VALUE ? reached : Math.max(reached, watermark);
        while (!held.isEmpty() && held.element().clock() <= watermark) {
            write(held.remove());
        }
    }

    private void write(Held next) throws IOException {
        lastSeq = Math.max(lastSeq + 1, next.clock() * SEQ_PER_MILLI);
        file.append(next.line().withSeq(lastSeq));
    }

    long reached() {
        return reached;
    }

    /** Notes that the folder no longer has all episodes from before a time. */
    void loseEpisodes(long before) {
        if (violationsSince != null) {
            violationsSince = Math.max(violationsSince, before);
        }
    }

    JournalScope scope() {
        return new JournalScope(wholeSince, Map.copyOf(metaKeys), violationsSince);
    }

    State snapshot() {
        return new State(
                scope(),
                lastSeq,
                reached,
                held.stream()
                        .sorted(ORDER)
                        .map(each -> new String(each.line().json(), StandardCharsets.UTF_8))
                        .toList());
    }

    private static RecordLine line(byte[] json) {
        return requireNonNull(RecordLine.of(json));
    }
}
