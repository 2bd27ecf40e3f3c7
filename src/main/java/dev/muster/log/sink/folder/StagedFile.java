package dev.muster.log.sink.folder;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Stream;

/** A file that is written under a hidden name and then renamed atomically. */
final class StagedFile implements Closeable {
    private static final String SUFFIX = ".staged";

    private final Path target;
    private final Path staged;
    private final FileOutputStream file;
    private final OutputStream out;

    StagedFile(Path target) throws IOException {
        this.target = target;
        this.staged = target.resolveSibling("." + target.getFileName() + SUFFIX);
        Files.createDirectories(target.getParent());
        this.file = new FileOutputStream(staged.toFile());
        this.out = new BufferedOutputStream(file, 1 << 16) {
            /** Ignores the close of a wrapping gzip stream, since the file has yet to be synced. */
            @Override
            public void close() {}
        };
    }

    /** Deletes what a crash left unfinished below a folder. */
    static void deleteLeftovers(Path folder) throws IOException {
        if (Files.isDirectory(folder)) {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file :
                        files.filter(each -> each.toString().endsWith(SUFFIX)).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    /** Where it is until it is committed. */
    Path path() {
        return staged;
    }

    OutputStream out() {
        return out;
    }

    /** Flushes and fsyncs the file, and returns its length. */
    long sync() throws IOException {
        out.flush();
        file.getFD().sync();
        return Files.size(staged);
    }

    /** Renames the file, and fsyncs it and its folder so that the rename survives a power cut. */
    void commit() throws IOException {
        sync();
        commitWithoutSync();
        try (FileChannel folder = FileChannel.open(target.getParent())) {
            folder.force(true);
        } catch (AccessDeniedException e) {
            // Windows cannot open a folder.
        }
    }

    void commitWithoutSync() throws IOException {
        out.flush();
        file.close();
        Files.move(staged, target, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Discards the file unless it was committed. */
    @Override
    public void close() throws IOException {
        file.close();
        Files.deleteIfExists(staged);
    }
}
