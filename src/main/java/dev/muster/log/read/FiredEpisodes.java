package dev.muster.log.read;

import dev.muster.log.NewestByKey;
import dev.muster.log.OutputRecord;
import dev.muster.log.row.StreamName;
import dev.muster.log.row.ViolationRow;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Reads a folder's episodes, also those whose rows have been removed. */
public final class FiredEpisodes {
    private FiredEpisodes() {}

    /**
     * At least all that were open at a time or later, each as it was last written.
     *
     * @throws IOException also if a record is damaged or has been deleted
     */
    public static List<ViolationRow> read(Path output, Instant since) throws IOException {
        RecordParser parser = new RecordParser(StreamName.SLA_VIOLATIONS);
        NewestByKey<String, OutputRecord> newest = new NewestByKey<>();
        BiConsumer<String, byte[]> lines = (place, json) -> parser.parse(place, json)
                .filter(record -> record.row() != null)
                .ifPresent(record -> newest.put(record.header().key(), record));
        boolean emptied =
                new EveryRecord(since, lines, key -> {}).read(new FolderFeed(output), StreamName.SLA_VIOLATIONS);
        if (emptied) {
            throw new IOException("records of sla-violations were deleted, so the episodes that fired are not known");
        }
        Optional<String> damage = parser.damage();
        if (damage.isPresent()) {
            throw new IOException(damage.get());
        }
        return newest.records().stream()
                .map(record -> (ViolationRow) record.row())
                .toList();
    }
}
