package dev.muster.log.folder;

import dev.muster.log.row.StreamName;
import java.util.zip.CRC32C;

/**
 * The checksum of a file is the sum of its lines' CRC-32C. So a writer can go on from a stored one, and a reader can
 * begin at the end. It misses a change in the order of lines, which does not change the record with the highest {@code seq}.
 */
public final class LineChecksum {
    private LineChecksum() {}

    /** Only the streams of current state have one. Readers never hold all rows of the others. */
    public static boolean keptFor(StreamName streamName) {
        return streamName.needsEveryRow() && streamName != StreamName.JOURNAL;
    }

    public static long of(byte[] line) {
        return of(line, 0, line.length);
    }

    public static long of(byte[] bytes, int from, int to) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, from, to - from);
        return crc.getValue();
    }
}
