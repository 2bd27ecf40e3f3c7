package dev.muster.log.folder;

import dev.muster.log.folder.StreamFolder.Segment;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the records that a stream had around a past time or period. It reads only the files that cover it. */
public final class StreamHistory {
    private final StreamFolder folder;
    private final Manifest manifest;
    private final SortedMap<Long, Long> starts;
    private final NavigableMap<Long, Segment> archives = new TreeMap<>();
    private final long current;

    /** A time of which one file holds every version. That of the current file has no end. */
    public record Span(Instant start, Instant end) {}

    public StreamHistory(StreamFolder folder, Manifest manifest) throws IOException {
        this.folder = folder;
        this.manifest = manifest;
        this.starts = manifest.starts().getOrDefault(folder.streamName().toString(), Collections.emptySortedMap());
        folder.archives().forEach(archive -> archives.put(archive.number(), archive));
        this.current =
                Math.max(starts.isEmpty() ? 0 : starts.lastKey(), archives.isEmpty() ? 0 : archives.lastKey() + 1);
    }

    public boolean compacted() {
        return current > 0;
    }

    /** Whether the versions of that time are still there. */
    public boolean holds(Instant time) {
        Instant start = start(numberAt(time));
        return start != null && !start.isAfter(time);
    }

    /** The time from which no version is missing; null if that is not known. */
    public @Nullable Instant start() {
        long oldest = current;
        while (archives.containsKey(oldest - 1) && start(oldest - 1) != null) {
            oldest--;
        }
        return start(oldest);
    }

    private @Nullable Instant start(long number) {
        Long noted = starts.get(number);
        if (noted != null) {
            return noted == Manifest.NOT_YET ? null : Instant.ofEpochMilli(noted);
        }
        Segment before = archives.get(number - 1);
        return before != null ? before.time() : number == 0 ? Instant.EPOCH : null;
    }

    /** The number of the file that has all versions from a time on, together with the files after it. */
    public long numberFrom(Instant time) {
        return numberAt(time.plusNanos(1));
    }

    /** The file with a time's versions: the first archive dated at or after it, or else the current file. */
    private long numberAt(Instant time) {
        return archives.values().stream()
                .filter(archive -> !archive.time().isBefore(time))
                .mapToLong(Segment::number)
                .findFirst()
                .orElse(current);
    }

    /**
     * Gives the lines of the file that covers a time. A stream of history also gives the one before it, since what had just
     * ended may have been moved out.
     *
     * @return false if that file has been emptied
     */
    public boolean read(Instant time, Consumer<byte[]> lines) throws IOException {
        long number = numberAt(time);
        long first = folder.streamName().history() ? number - 1 : number;
        for (Segment archive : archives.subMap(first, true, number, true).values()) {
            decompress(archive.file(), lines);
        }
        if (number < current) {
            return true;
        }
        for (Path file : folder.current()) {
            try (FileTail tail = new FileTail(file)) {
                for (byte[] line = tail.next(); line != null; line = tail.next()) {
                    lines.accept(line);
                }
            }
        }
        boolean whole = manifest.completeAt(
                folder.streamName(), folder.records().toFile().length());
        // A compaction since the archives were listed has moved the versions into a new one.
        for (Segment archive : folder.archives()) {
            if (archive.number() == current) {
                decompress(archive.file(), lines);
                return true;
            }
        }
        return whole;
    }

    /**
     * The times of which no version is missing, in order.
     *
     * @param currentWhole false if the current file has been emptied
     */
    public List<Span> held(boolean currentWhole) {
        List<Span> spans = new ArrayList<>();
        archives.values()
                .forEach(archive -> span(archive.number(), archive.time()).ifPresent(spans::add));
        if (currentWhole) {
            span(current, Instant.MAX).ifPresent(spans::add);
        }
        return spans;
    }

    private Optional<Span> span(long number, Instant end) {
        return Optional.ofNullable(start(number)).map(start -> new Span(start, end));
    }

    /**
     * Gives the lines of the files that cover a period, the oldest first. Each comes with the time up to which its file
     * counts: the period's end, or that of an archive, whose later lines the next file repeats.
     *
     * @return the spans of the files that were whole
     */
    public List<Span> read(Instant since, Instant until, BiConsumer<byte[], Instant> lines) throws IOException {
        return readFrom(numberAt(since), since, until, lines);
    }

    private List<Span> readFrom(long number, Instant since, Instant until, BiConsumer<byte[], Instant> lines)
            throws IOException {
        List<Span> whole = new ArrayList<>();
        for (Segment archive : archives.tailMap(number, true).values()) {
            boolean last = !archive.time().isBefore(until);
            try {
                decompress(archive.file(), json -> lines.accept(json, last ? until : archive.time()));
                span(archive.number(), archive.time()).ifPresent(whole::add);
            } catch (IOException e) {
                // It is damaged, or the writer has just dropped it. Its span is left out.
            }
            if (last) {
                return whole;
            }
        }
        whole.addAll(readCurrent(since, until, lines));
        return whole;
    }

    private List<Span> readCurrent(Instant since, Instant until, BiConsumer<byte[], Instant> lines) throws IOException {
        Manifest latest = Manifest.read(folder.output());
        List<FileTail> tails = new ArrayList<>();
        try {
            for (Path file : folder.current()) {
                tails.add(new FileTail(file));
            }
            boolean whole = latest.completeAt(
                    folder.streamName(), folder.records().toFile().length());
            // Listed after opening the files: a compaction since the first listing has moved versions into an archive.
            StreamHistory later = new StreamHistory(folder, latest);
            if (later.current > current) {
                return later.readFrom(Math.max(current, later.numberAt(since)), since, until, lines);
            }
            for (FileTail tail : tails) {
                for (byte[] line = tail.next(); line != null; line = tail.next()) {
                    lines.accept(line, until);
                }
            }
            return whole ? span(current, Instant.MAX).stream().toList() : List.of();
        } finally {
            for (FileTail tail : tails) {
                tail.close();
            }
        }
    }

    private static void decompress(Path archive, Consumer<byte[]> lines) throws IOException {
        try (ArchiveReader reader = new ArchiveReader(archive)) {
            for (byte[] line = reader.next(); line != null; line = reader.next()) {
                lines.accept(line);
            }
        } catch (IOException e) {
            throw new IOException(
                    "cannot read %s (%s)".formatted(archive, e.getClass().getSimpleName()), e);
        }
    }
}
