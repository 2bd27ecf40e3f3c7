package dev.muster.view.read;

import dev.muster.output.row.StreamName;
import dev.muster.view.read.FileTail.Bookmark;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Follows the files in {@code FOLDER/<stream>/}. */
final class FolderFeed implements Feed {
    private final Path folder;
    private final Map<StreamName, Map<Path, Bookmark>> bookmarks = new EnumMap<>(StreamName.class);

    FolderFeed(Path folder) {
        this.folder = folder;
    }

    @Override
    public boolean read(Map<StreamName, ? extends Listener> streams, Set<StreamName> unabridged, Duration patience)
            throws IOException {
        for (Map.Entry<StreamName, ? extends Listener> stream : streams.entrySet()) {
            try {
                read(stream.getKey(), stream.getValue(), unabridged.contains(stream.getKey()));
            } catch (IOException | UncheckedIOException e) {
                throw new IOException(
                        "cannot read %s (%s)"
                                .formatted(
                                        folder.resolve(stream.getKey().toString()),
                                        e.getClass().getSimpleName()),
                        e);
            }
        }
        return true;
    }

    private void read(StreamName streamName, Listener listener, boolean unabridged) throws IOException {
        Map<Path, Bookmark> known = bookmarks.computeIfAbsent(streamName, unused -> new HashMap<>());
        if (rewritten(known)) {
            known.clear();
            listener.restart();
        }
        LatestLines latest = new LatestLines(listener::record);
        BiConsumer<String, byte[]> lines = unabridged ? listener::record : latest::add;
        try {
            readFiles(streamName, known, lines);
        } finally {
            latest.flush();
        }
    }

    private void readFiles(StreamName streamName, Map<Path, Bookmark> known, BiConsumer<String, byte[]> lines)
            throws IOException {
        for (Path file : files(streamName)) {
            String name = file.getFileName().toString();
            try (FileTail tail = new FileTail(file, known.getOrDefault(file, Bookmark.START))) {
                try {
                    for (byte[] line = tail.next(); line != null; line = tail.next()) {
                        lines.accept(name, line);
                    }
                } finally {
                    known.put(file, tail.bookmark());
                }
            }
        }
    }

    /** A run that resumes cuts its files back to its checkpoint, which takes back records that were already read. */
    private static boolean rewritten(Map<Path, Bookmark> known) throws IOException {
        for (Map.Entry<Path, Bookmark> file : known.entrySet()) {
            if (!file.getValue().holdsIn(file.getKey())) {
                return true;
            }
        }
        return false;
    }

    private List<Path> files(StreamName streamName) throws IOException {
        try (Stream<Path> all = Files.list(folder.resolve(streamName.toString()))) {
            return all.filter(FolderFeed::holdsRecords).sorted().toList();
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }

    private static boolean holdsRecords(Path file) {
        String name = file.getFileName().toString();
        return name.endsWith(".jsonl") && !name.startsWith(".") && Files.isRegularFile(file);
    }

    @Override
    public boolean ordered() {
        return false;
    }

    @Override
    public void close() {}
}
