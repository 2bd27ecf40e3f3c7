package dev.muster.log.read;

import dev.muster.log.NewestByKey;
import dev.muster.log.OutputRecord;
import dev.muster.log.folder.FileTail;
import dev.muster.log.folder.StreamFolder;
import dev.muster.log.row.StreamName;
import dev.muster.log.row.ViolationRow;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Reads a folder's episodes, also those whose rows have been removed. */
public final class FiredEpisodes {
    private final RecordParser parser = new RecordParser(StreamName.SLA_VIOLATIONS);
    private final NewestByKey<String, OutputRecord> newest = new NewestByKey<>();

    private FiredEpisodes() {}

    /**
     * At least all that were open at a time or later, each as it was last written.
     *
     * @throws IOException also if a record is damaged
     */
    public static List<ViolationRow> read(Path output, Instant since) throws IOException {
        StreamFolder folder = new StreamFolder(output, StreamName.SLA_VIOLATIONS);
        FiredEpisodes episodes = new FiredEpisodes();
        // In this order, since a compaction moves records from the first to the second.
        for (Path file : folder.current()) {
            episodes.read(file);
        }
        for (StreamFolder.Segment segment : folder.finished()) {
            if (!segment.time().isBefore(since)) {
                episodes.read(segment.file());
            }
        }
        Optional<String> damage = episodes.parser.damage();
        if (damage.isPresent()) {
            throw new IOException(damage.get());
        }
        return episodes.newest.records().stream()
                .map(record -> (ViolationRow) record.row())
                .toList();
    }

    private void read(Path file) throws IOException {
        try (FileTail lines = new FileTail(file)) {
            for (byte[] json = lines.next(); json != null; json = lines.next()) {
                parser.parse(file.toString(), json)
                        .filter(record -> record.row() != null)
                        .ifPresent(record -> newest.put(record.header().key(), record));
            }
        }
    }
}
