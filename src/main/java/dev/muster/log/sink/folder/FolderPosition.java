package dev.muster.log.sink.folder;

import dev.muster.log.folder.Manifest;
import dev.muster.log.row.StreamName;
import java.util.Map;
import java.util.Set;

/**
 * The state of an output folder at a checkpoint. {@link FolderPositionSerializer} stores it.
 *
 * @param epoch that of the records in it
 * @param streams by the stream's name
 * @param incomplete as in the {@link Manifest}
 */
record FolderPosition(long epoch, Map<String, OfStream> streams, Set<String> incomplete) {
    /**
     * Where one stream's {@code records.jsonl} ended.
     *
     * @param length in bytes
     */
    record OfStream(Generation generation, long length, TailChecksum checksum) {
        static final OfStream START = new OfStream(Generation.FIRST, 0, TailChecksum.OF_NOTHING);
    }

    static FolderPosition start(long epoch) {
        return new FolderPosition(epoch, Map.of(), Set.of());
    }

    OfStream of(StreamName streamName) {
        return streams.getOrDefault(streamName.toString(), OfStream.START);
    }
}
