package dev.muster.log.sink.folder;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.zip.CRC32;

/**
 * The CRC-32 of the last bytes before an offset, which detects that a file was replaced by another of at least that
 * length.
 *
 * @param bytes how many it covers
 */
record TailChecksum(int bytes, long crc) {
    /** It matches every file. */
    static final TailChecksum OF_NOTHING = new TailChecksum(0, 0);

    /** Covers the last record's {@code seq} and epoch, which identify the file, unless that record is very long. */
    private static final int MAX_BYTES = 4096;

    /** How many bytes {@link #of} covers in a file of this length. Checkpoints do not store it, so it must not change. */
    static int coverage(long length) {
        return (int) Math.min(length, MAX_BYTES);
    }

    static TailChecksum of(Path file, long length) throws IOException {
        int bytes = coverage(length);
        return bytes == 0 ? OF_NOTHING : new TailChecksum(bytes, crc(bytesBefore(file, length, bytes)));
    }

    /** Whether a line of the file ends at this length, after the bytes that were checksummed. */
    boolean matches(Path file, long length) throws IOException {
        return length == 0
                || (file.toFile().length() >= length
                        && bytesBefore(file, length, 1)[0] == '\n'
                        && crc(bytesBefore(file, length, bytes)) == crc);
    }

    private static long crc(byte[] bytes) {
        CRC32 crc = new CRC32();
        crc.update(bytes);
        return crc.getValue();
    }

    private static byte[] bytesBefore(Path file, long end, int count) throws IOException {
        byte[] bytes = new byte[count];
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            in.seek(end - count);
            in.readFully(bytes);
        }
        return bytes;
    }
}
