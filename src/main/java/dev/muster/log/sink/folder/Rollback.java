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
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/**
 * Rolls a stream's files back to a checkpoint, undoing any compactions since. It is idempotent, so a crash at any step
 * is safe.
 *
 * <p>The restored job computes the records after the checkpoint again, possibly with other results. If the old ones
 * stayed, they could hold rows that the job does not know of and so never corrects.
 */
final class Rollback {

    private Rollback() {}

    /** Returns false if neither the file nor its archive matches the checkpoint's length and checksum. */
    static boolean to(StreamFolder folder, FolderPosition.OfStream position) throws IOException {
        long generation = position.generation().number();
        List<Segment> archives = from(generation, folder.archives());
        boolean compacted = !archives.isEmpty() && archives.get(0).number() == generation;
        if (!(compacted
                ? decompress(archives.get(0).file(), folder.records(), position)
                : holds(folder.records(), position))) {
            return false;
        }
        cut(folder.records(), position.length());
        // The archive that was decompressed goes last, so that a crash before then leads to the same steps.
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

    private static boolean decompress(Path archive, Path records, FolderPosition.OfStream position) throws IOException {
        try (StagedFile decompressed = new StagedFile(records);
                InputStream compressed = Files.newInputStream(archive);
                InputStream in = new GZIPInputStream(compressed, 1 << 16)) {
            in.transferTo(decompressed.out());
            decompressed.sync();
            if (!holds(decompressed.path(), position)) {
                return false;
            }
            decompressed.commit();
            return true;
        } catch (EOFException | ZipException e) {
            return false;
        }
    }

    private static boolean holds(Path records, FolderPosition.OfStream position) throws IOException {
        return position.checksum().matches(records, position.length());
    }
}
