package dev.muster.local;

import dev.muster.config.BadSetting;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;

/** Where a local run keeps its checkpoints: the {@code --state} folder, or a temporary one. One run at a time has it. */
final class StateFolder implements AutoCloseable {
    private final Path root;
    private final Path scratch;
    private final FileChannel lock;

    private StateFolder(Path root, Path scratch, FileChannel lock) {
        this.root = root;
        this.scratch = scratch;
        this.lock = lock;
    }

    static StateFolder open(@Nullable String folder) throws IOException {
        Path scratch = Files.createTempDirectory("muster");
        Path root = folder == null ? scratch : Path.of(folder).toAbsolutePath();
        String refusal = "not a folder that can be created and written";
        try {
            FileChannel lock = FileChannel.open(
                    Files.createDirectories(root).resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (lock.tryLock() != null) {
                return new StateFolder(root, scratch, lock);
            }
            lock.close();
            refusal = "another run is using it";
        } catch (IOException e) {
            refusal += " (" + e.getClass().getSimpleName() + ")";
        }
        FileUtils.deleteDirectoryQuietly(scratch.toFile());
        throw new BadSetting("--state " + folder + ": " + refusal);
    }

    Path checkpoints() {
        return root.resolve("checkpoints");
    }

    Path savepoints() {
        return root.resolve("savepoints");
    }

    /** A folder for Flink's temporary files, which goes when the run ends. */
    Path scratch() {
        return scratch;
    }

    /** The newest complete checkpoint or savepoint. Flink writes the metadata file last, and atomically. */
    @Nullable
    Path newest() throws IOException {
        try (Stream<Path> found = Files.find(root, 4, (path, attributes) -> path.endsWith("_metadata"))) {
            return found.max(Comparator.comparingLong(
                            metadata -> metadata.toFile().lastModified()))
                    .map(Path::getParent)
                    .orElse(null);
        }
    }

    @Override
    public void close() throws IOException {
        lock.close();
        FileUtils.deleteDirectoryQuietly(scratch.toFile());
    }
}
