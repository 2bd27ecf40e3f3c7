package dev.muster.log.read;

import dev.muster.config.Endpoint;
import dev.muster.log.folder.JournalScope;
import dev.muster.log.folder.Manifest;
import dev.muster.log.folder.StreamFolder;
import dev.muster.log.folder.StreamHistory;
import dev.muster.log.journal.JournalInput;
import dev.muster.log.row.StreamName;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The part of a folder's journal that a replay of some period has to read.
 *
 * @param snapshot when it starts from a snapshot, and so lacks what led up to that; null if it has all that the run read
 * @param metaKeys the keys of a job's meta that it holds, and from when
 * @param episodesSince from when the folder has every episode; null if it has none
 */
public record JournalFiles(
        Endpoint.Journal input,
        @Nullable Instant snapshot,
        Map<String, Long> metaKeys,
        @Nullable Instant episodesSince) {
    /**
     * Starts with the file that holds a time, or else with the oldest from which none is missing.
     *
     * @throws IOException also if there is no journal, with a message for people
     */
    public static JournalFiles covering(Path output, Instant from, Instant until) throws IOException {
        Manifest manifest = Manifest.read(output);
        JournalScope scope = manifest.journal();
        if (scope == null) {
            throw new IOException(output + " has no journal; a run keeps one with the setting journal: true");
        }
        StreamFolder folder = new StreamFolder(output, StreamName.JOURNAL);
        StreamHistory history = new StreamHistory(folder, manifest);
        Instant oldest = history.start();
        if (oldest == null
                || !manifest.completeAt(
                        StreamName.JOURNAL, folder.records().toFile().length())) {
            throw new IOException("the journal in " + output + " is not whole; a running Muster begins it anew");
        }
        long first = history.numberFrom(from.isAfter(oldest) ? from : oldest);
        Instant start = JournalInput.firstTime(output, first, until);
        long snapshot = Math.max(scope.wholeSince(), first == 0 ? 0 : start.toEpochMilli());
        return new JournalFiles(
                new Endpoint.Journal(output.toString(), first, start, until),
                snapshot == 0 ? null : Instant.ofEpochMilli(snapshot),
                scope.metaKeys(),
                scope.violationsSince() == null ? null : Instant.ofEpochMilli(scope.violationsSince()));
    }
}
