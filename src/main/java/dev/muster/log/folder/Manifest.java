package dev.muster.log.folder;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.Json;
import dev.muster.log.row.StreamName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * What the writer says that a folder holds. Without it a reader could not tell a file that was emptied from a stream
 * that has no rows.
 *
 * @param lengths by stream, how many bytes its {@code records.jsonl} has at least
 * @param checksums by stream, the {@link LineChecksum} of those bytes, if all their lines are known to be records as Muster writes
 *     them. A reader that finds it need not parse a line to learn whether it is damaged
 * @param incomplete the streams that lost rows, until the job has written them again
 * @param starts by stream, and by the number of the compaction that ends it, the clock time from which a file holds
 *     every version of every row. It names the oldest archive and {@code records.jsonl}; each file between them starts
 *     where the one before it ends
 * @param journal null if the run keeps none
 */
public record Manifest(
        Map<String, Long> lengths,
        Map<String, Long> checksums,
        Set<String> incomplete,
        Map<String, SortedMap<Long, Long>> starts,
        @Nullable JournalScope journal) {
    /** Stands in for a missing manifest. No stream then counts as emptied. */
    public static final Manifest NONE = new Manifest(Map.of(), Map.of(), Set.of(), Map.of(), null);

    /** The value in {@code starts} for a file that was lost, until the job has written its rows again. */
    public static final long NOT_YET = Long.MAX_VALUE;

    public Manifest {
        lengths = requireNonNullElse(lengths, Map.of());
        checksums = requireNonNullElse(checksums, Map.of());
        incomplete = requireNonNullElse(incomplete, Set.of());
        starts = requireNonNullElse(starts, Map.of());
    }

    public static Path file(Path output) {
        return output.resolve(".manifest.json");
    }

    /** Gives {@link #NONE} if there is none, or a power cut has left it unreadable. */
    public static Manifest read(Path output) throws IOException {
        try {
            return requireNonNullElse(Json.read(Files.readAllBytes(file(output)), Manifest.class), NONE);
        } catch (NoSuchFileException | UncheckedIOException e) {
            return NONE;
        }
    }

    /** Whether so many bytes of a stream's {@code records.jsonl} hold all its rows. */
    public boolean completeAt(StreamName streamName, long length) {
        return length >= lengths.getOrDefault(streamName.toString(), 0L) && !incomplete.contains(streamName.toString());
    }
}
