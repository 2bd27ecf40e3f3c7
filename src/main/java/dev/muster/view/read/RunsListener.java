package dev.muster.view.read;

import dev.muster.input.BadInput;
import dev.muster.output.Json;
import dev.muster.output.OutputRecord;
import dev.muster.output.row.StreamName;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the {@code runs} stream into {@link RecentRuns}. */
final class RunsListener implements Feed.Listener {
    private final RecentRuns runs;
    private final boolean ordered;
    private final String needle;
    private final Consumer<OutputRecord> observer;

    /** With {@code mentioning}, only records that hold that value are parsed, which is most of the work. */
    RunsListener(RecentRuns runs, boolean ordered, @Nullable String mentioning, Consumer<OutputRecord> observer) {
        this.runs = runs;
        this.ordered = ordered;
        this.needle = mentioning == null ? "" : bytewise(Json.write(mentioning).getBytes(StandardCharsets.UTF_8));
        this.observer = observer;
    }

    @Override
    public void record(String place, byte[] json) {
        if (!needle.isEmpty() && !bytewise(json).contains(needle)) {
            return;
        }
        try {
            RecordParser.parse(StreamName.RUNS, json)
                    .filter(record -> runs.add(record, ordered))
                    .ifPresent(observer);
        } catch (BadInput e) {
            // An unreadable run is skipped. No current state or verdict depends on this stream.
        }
    }

    /** The bytes as Latin-1 text, so that String.contains can search them. That is far quicker than a loop. */
    private static String bytewise(byte[] text) {
        return new String(text, StandardCharsets.ISO_8859_1);
    }

    @Override
    public void tombstone(String key) {}

    @Override
    public void restart() {
        runs.clear();
    }
}
