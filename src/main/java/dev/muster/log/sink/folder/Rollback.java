package dev.muster.log.sink.folder;

import dev.muster.log.folder.StreamFolder;
import dev.muster.log.folder.StreamFolder.Segment;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * Takes a stream back to a checkpoint, across any compactions since. It can be repeated after a crash at any step.
 *
 * <p>What came after the checkpoint is about to be worked out again, and may come out differently. Left in place, it
 * would hold rows that the job does not know of and so never corrects.
 */
final class Rollback {
    /** Enough to hold a {@code seq} and an epoch, except at the end of a very long record. */
    private static final int CHECKED_BYTES = 4096;

    private Rollback() {}

    /**
     * Returns false if the folder no longer holds what the stream was then.
     *
     * @param checksum of the file at that length; null in the first release's checkpoints
     */
    static boolean to(StreamFolder folder, long generation, long length, @Nullable Long checksum) throws IOException {
        List<Segment> archives = from(generation, folder.archives());
        boolean compacted = !archives.isEmpty() && archives.get(0).number() == generation;
        if (!(compacted
                ? unpack(archives.get(0).file(), folder.records(), length, checksum)
                : holds(folder.records(), length, checksum))) {
            return false;
        }
        cut(folder.records(), length);
        // The archive that was unpacked goes last, so that a crash before then leads to the same steps.
        for (List<Segment> segments : List.of(from(generation, folder.finished()), archives)) {
            for (int i = segments.size() - 1; i >= 0; i--) {
                Files.delete(segments.get(i).file());
            }
        }
        return true;
    }

    /** Cuts a file to the last whole line within a length. */
    static void cut(Path records, long length) throws IOException {
        if (!Files.exists(records)) {
            return;
        }
        try (RandomAccessFile file = new RandomAccessFile(records.toFile(), "rw")) {
            long end = length;
            for (; end > 0; end--) {
                file.seek(end - 1);
                if (file.read() == '\n') {
                    break;
                }
            }
            file.setLength(end);
        }
    }

    private static List<Segment> from(long generation, List<Segment> segments) {
        return segments.stream().filter(each -> each.number() >= generation).toList();
    }

    private static boolean unpack(Path archive, Path records, long length, @Nullable Long checksum) throws IOException {
        try (StagedFile unpacked = new StagedFile(records);
                InputStream packed = Files.newInputStream(archive);
                InputStream in = new GZIPInputStream(packed, 1 << 16)) {
            in.transferTo(unpacked.out());
            unpacked.sync();
            if (!holds(unpacked.path(), length, checksum)) {
                return false;
            }
            unpacked.commit();
            return true;
        } catch (EOFException | ZipException e) {
            return false;
        }
    }

    private static boolean holds(Path records, long length, @Nullable Long checksum) throws IOException {
        if (length == 0) {
            return true;
        }
        if (records.toFile().length() < length) {
            return false;
        }
        byte[] end = bytesBefore(records, length);
        return end[end.length - 1] == '\n' && (checksum == null || checksum == checksum(end));
    }

    /** Tells a file from another that is as long. */
    static long checksum(Path records, long length) throws IOException {
        return length == 0 ? 0 : checksum(bytesBefore(records, length));
    }

    private static long checksum(byte[] bytes) {
        CRC32 crc = new CRC32();
        crc.update(bytes);
        return crc.getValue();
    }

    private static byte[] bytesBefore(Path records, long length) throws IOException {
        byte[] bytes = new byte[(int) Math.min(length, CHECKED_BYTES)];
        try (RandomAccessFile file = new RandomAccessFile(records.toFile(), "r")) {
            file.seek(length - bytes.length);
            file.readFully(bytes);
        }
        return bytes;
    }
}
