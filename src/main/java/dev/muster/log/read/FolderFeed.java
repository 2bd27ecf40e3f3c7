package dev.muster.log.read;

import static java.util.Objects.requireNonNull;

import dev.muster.log.folder.ClusterFile;
import dev.muster.log.folder.FileTail;
import dev.muster.log.folder.FileTail.Bookmark;
import dev.muster.log.folder.Manifest;
import dev.muster.log.folder.StreamFolder;
import dev.muster.log.folder.StreamFolder.Segment;
import dev.muster.log.folder.StreamHistory;
import dev.muster.log.row.StreamName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;

/** Follows the files in {@code FOLDER/<stream>/}. Its cost does not grow with the history that lies beside them. */
final class FolderFeed implements Feed {
    private final Path folder;
    private final Map<StreamName, Map<Path, Bookmark>> bookmarks = new ConcurrentHashMap<>();
    private final Map<StreamName, List<Segment>> history = new ConcurrentHashMap<>();
    private final Set<StreamName> emptied = ConcurrentHashMap.newKeySet();

    FolderFeed(Path folder) {
        this.folder = folder;
    }

    @Override
    public boolean read(Map<StreamName, ? extends Listener> streams, Set<StreamName> allVersions, Duration timeout)
            throws IOException {
        // The first reading of a large folder takes long, so the streams that allow it are read side by side.
        List<List<StreamName>> tasks = new ArrayList<>();
        List<StreamName> inTurn = new ArrayList<>();
        tasks.add(inTurn);
        streams.forEach((streamName, listener) -> {
            if (listener.defersParsing() && !bookmarks.containsKey(streamName)) {
                tasks.add(List.of(streamName));
            } else {
                inTurn.add(streamName);
            }
        });
        List<IOException> failures = tasks.parallelStream()
                .flatMap(List::stream)
                .flatMap(name -> read(name, requireNonNull(streams.get(name)), allVersions.contains(name)).stream())
                .toList();
        if (!failures.isEmpty()) {
            throw failures.get(0);
        }
        return true;
    }

    /** Returns its failure, so that no other stream is still being read when that is thrown. */
    private Optional<IOException> read(StreamName streamName, Listener listener, boolean everyLine) {
        StreamFolder stream = new StreamFolder(folder, streamName);
        try {
            boolean whole = readFiles(stream, listener, everyLine);
            // A compaction between reading the manifest and opening the file looks like a loss, but only once.
            if (whole || readFiles(stream, listener, everyLine)) {
                emptied.remove(streamName);
            } else {
                emptied.add(streamName);
            }
            return Optional.empty();
        } catch (IOException | UncheckedIOException e) {
            return Optional.of(new IOException(
                    "cannot read %s (%s)".formatted(stream.path(), e.getClass().getSimpleName()), e));
        }
    }

    /** Returns false if the stream's file is shorter than the manifest says, or is marked incomplete there. */
    private boolean readFiles(StreamFolder stream, Listener listener, boolean everyLine) throws IOException {
        Manifest manifest = Manifest.read(folder);
        Map<Path, Bookmark> known = bookmarks.computeIfAbsent(stream.streamName(), unused -> new HashMap<>());
        CompactingBuffer buffer = new CompactingBuffer(listener::record);
        BiConsumer<String, byte[]> lines = everyLine ? listener::record : buffer::add;
        Map<Path, FileTail> tails = new LinkedHashMap<>();
        try {
            for (Path file : stream.current()) {
                tails.put(file, new FileTail(file));
            }
            // Listed after opening the files, so a concurrent compaction can duplicate records but not hide them.
            List<Segment> finished = listener.historyBytes() > 0 ? recent(stream.finished(), listener) : List.of();
            List<Segment> before = history.getOrDefault(stream.streamName(), List.of());
            if (rewritten(known, tails) || !finished.equals(before)) {
                known.clear();
                listener.restart();
                readLast(listener.historyBytes(), finished, lines);
                history.put(stream.streamName(), finished);
            }
            for (Map.Entry<Path, FileTail> file : tails.entrySet()) {
                FileTail tail = file.getValue();
                tail.seek(known.getOrDefault(file.getKey(), Bookmark.START));
                try {
                    if (tails.size() == 1 && tail.offset() == 0 && !everyLine && listener.defersParsing()) {
                        readIntact(stream, manifest, tail, listener);
                    }
                    drain(file.getKey(), tail, lines);
                } finally {
                    known.put(file.getKey(), tail.bookmark());
                }
            }
        } finally {
            buffer.flush();
            for (FileTail tail : tails.values()) {
                tail.close();
            }
        }
        return manifest.completeAt(
                stream.streamName(),
                known.getOrDefault(stream.records(), Bookmark.START).offset());
    }

    /**
     * Passes on the lines that the manifest has a checksum of. If they do not match it, because they are damaged or the
     * file has just been replaced, it leaves the file at its start.
     */
    private static void readIntact(StreamFolder stream, Manifest manifest, FileTail tail, Listener listener)
            throws IOException {
        Long expected = manifest.checksums().get(stream.streamName().toString());
        long length = manifest.lengths().getOrDefault(stream.streamName().toString(), 0L);
        PackedLines lines = new PackedLines();
        if (expected != null && tail.skipIfIntact(length, expected, lines::addEarlier)) {
            listener.intact(lines);
        }
    }

    /** Whether a file was replaced by a compaction, or truncated by a restore, since the last read. */
    private static boolean rewritten(Map<Path, Bookmark> known, Map<Path, FileTail> tails) throws IOException {
        for (Map.Entry<Path, Bookmark> file : known.entrySet()) {
            FileTail tail = tails.get(file.getKey());
            if (tail == null || !tail.holds(file.getValue())) {
                return true;
            }
        }
        return false;
    }

    private static List<Segment> recent(List<Segment> all, Listener listener) {
        return all.stream()
                .filter(each -> each.time()
                        .isAfter(listener.historySince(all.get(all.size() - 1).time())))
                .toList();
    }

    /** Reads the last so many bytes of some segments. */
    private static void readLast(long bytes, List<Segment> segments, BiConsumer<String, byte[]> lines)
            throws IOException {
        long excess = segments.stream()
                        .mapToLong(each -> each.file().toFile().length())
                        .sum()
                - bytes;
        for (Segment segment : segments) {
            Path file = segment.file();
            try (FileTail tail = new FileTail(file)) {
                if (excess > 0) {
                    tail.skipPast(excess);
                }
                drain(file, tail, lines);
            } catch (NoSuchFileException e) {
                // The writer has just dropped it.
            }
            excess -= file.toFile().length();
        }
    }

    private static void drain(Path file, FileTail tail, BiConsumer<String, byte[]> lines) throws IOException {
        String name = file.getFileName().toString();
        for (byte[] line = tail.next(); line != null; line = tail.next()) {
            lines.accept(name, line);
        }
    }

    @Override
    public boolean emptied(StreamName streamName, String sourcesKey) {
        return emptied.contains(streamName);
    }

    @Override
    public String claimedBy() throws IOException {
        return ClusterFile.read(folder);
    }

    @Override
    public boolean compacted(StreamName streamName) throws IOException {
        return new StreamHistory(new StreamFolder(folder, streamName), Manifest.read(folder)).compacted();
    }
}
