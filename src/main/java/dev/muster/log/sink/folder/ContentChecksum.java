package dev.muster.log.sink.folder;

import dev.muster.log.folder.FileTail;
import dev.muster.log.row.StreamName;
import java.io.IOException;
import java.nio.file.Path;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/** Computes what {@link dev.muster.log.folder.Manifest#checksums} holds. */
final class ContentChecksum {
    private ContentChecksum() {}

    /** Only the streams of current state have one. Readers never hold all rows of the others. */
    static boolean keptFor(StreamName streamName) {
        return streamName.needsEveryRow() && streamName != StreamName.JOURNAL;
    }

    /** That of a file's first bytes, to which later ones can be added. */
    static Checksum of(Path file, long length) throws IOException {
        if (length == 0) {
            return new CRC32C();
        }
        try (FileTail tail = new FileTail(file, length)) {
            Checksum checksum = tail.checksumFirst(length);
            tail.skipRest();
            return checksum;
        }
    }
}
