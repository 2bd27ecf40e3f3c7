package dev.muster.log.sink.folder;

import dev.muster.log.folder.Manifest;
import dev.muster.log.row.StreamName;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The state of an output folder at a checkpoint. {@link FolderPositionSerializer} stores it.
 *
 * @param epoch that of the records in it
 * @param streams by the stream's name
 * @param incomplete as in the {@link Manifest}
 * @param journal null if none was kept
 */
record FolderPosition(
        long epoch, Map<String, OfStream> streams, Set<String> incomplete, JournalQueue.@Nullable State journal) {
    /**
     * Where one stream's {@code records.jsonl} ended.
     *
     * @param length in bytes
     * @param content the {@linkplain Manifest#checksums checksum of all of them}, if it had one
     */
    record OfStream(
            Generation generation,
            long length,
            TailChecksum checksum,
            @Nullable Long content) {
        static final OfStream START = new OfStream(Generation.FIRST, 0, TailChecksum.OF_NOTHING, null);
    }

    static FolderPosition start(long epoch) {
        return new FolderPosition(epoch, Map.of(), Set.of(), null);
    }

    OfStream of(StreamName streamName) {
        return streams.getOrDefault(streamName.toString(), OfStream.START);
    }
}
