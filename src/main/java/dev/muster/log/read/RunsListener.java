package dev.muster.log.read;

import dev.muster.log.Json;
import dev.muster.log.OutputRecord;
import dev.muster.log.row.StreamName;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** Reads the {@code runs} stream into {@link RecentRuns}. */
final class RunsListener implements Feed.Listener {
    /** About as many runs as {@link RecentRuns} keeps. */
    private static final long PARSED_BYTES = 32L << 20;

    /** A text search covers this much in a second or two. */
    private static final long SEARCHED_BYTES = 1L << 30;

    private final RecentRuns runs;
    private final RecordParser parser = new RecordParser(StreamName.RUNS);
    private final List<String> needles;
    private final boolean anyAge;
    private final Consumer<OutputRecord> observer;

    /** @param mentioning unless empty, only lines with one of these strings are parsed, which is the costly part */
    RunsListener(RecentRuns runs, List<String> mentioning, boolean anyAge, Consumer<OutputRecord> observer) {

        this.runs = runs;

        this.needles = mentioning.stream()
                .distinct()
                .map(value -> bytewise(Json.write(value).getBytes(StandardCharsets.UTF_8)))
                .toList();
        this.anyAge = anyAge;
        this.observer = observer;
    }

    @Override
    public void record(String place, byte[] json) {
        if (!needles.isEmpty() && needles.stream().noneMatch(bytewise(json)::contains)) {
            return;
        }
        // The parser's damage is not reported: no current state or verdict depends on this stream.
        parser.parse(place, json).filter(runs::add).ifPresent(observer);
    }

    /** The bytes as Latin-1 text, so that String.contains can search them. That is far quicker than a loop. */
    private static String bytewise(byte[] text) {
        return new String(text, StandardCharsets.ISO_8859_1);
    }

    @Override
    public void restart() {
        parser.restart();
        runs.clear();
    }

    @Override
    public long historyBytes() {
        return needles.isEmpty() ? PARSED_BYTES : SEARCHED_BYTES;
    }

    @Override
    public Instant historySince(Instant lastCompaction) {
        return anyAge ? Instant.MIN : Feed.Listener.super.historySince(lastCompaction);
    }
}
