package dev.muster.local;

import static java.util.Objects.requireNonNullElse;

import dev.muster.config.BadSetting;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * Where a local run keeps its checkpoints: the {@code --state} folder, or a temporary one.
 *
 * @param scratch for Flink's temporary files; deleted when the run ends
 * @param lock keeps a second run out
 */
record StateFolder(Path root, Path scratch, FileChannel lock) implements AutoCloseable {
    private static final String FIRST_EPOCH = "starting-";

    /** The names that Flink gives the folders of jobs and of savepoints. Any other is the user's. */
    private static final Pattern FLINKS_OWN =
            Pattern.compile("\\p{XDigit}{32}|savepoint-\\p{XDigit}{6}-\\p{XDigit}{12}");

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

    Path checkpointsOf(JobID job) {
        return checkpoints().resolve(job.toString());
    }

    /** See {@link SpareSavepoints}. */
    Path spares() {
        return root.resolve("spare");
    }

    Path savepoints() {
        return root.resolve("savepoints");
    }

    boolean holdsCheckpointOf(JobID job) {
        return children(checkpointsOf(job)).anyMatch(checkpoint -> Files.exists(checkpoint.resolve("_metadata")));
    }

    /** Deletes all other jobs' checkpoints and all other savepoints, once the first of these is safely on disk. */
    void keepOnly(List<Path> kept) throws IOException {
        Path savepoint = kept.get(0);
        for (Path file : children(savepoint).toList()) {
            sync(file);
        }
        sync(savepoint);
        sync(savepoint.resolve(".."));
        forgetFirstEpoch();
        Stream.of(checkpoints(), savepoints(), spares())
                .flatMap(StateFolder::children)
                .filter(folder ->
                        FLINKS_OWN.matcher(folder.getFileName().toString()).matches())
                .filter(folder -> kept.stream().noneMatch(path -> path.startsWith(folder)))
                .forEach(folder -> FileUtils.deleteDirectoryQuietly(folder.toFile()));
    }

    /**
     * The epoch of a run that ended before its first checkpoint. The next run reuses it, so that it recognizes the
     * output folder as its own and may overwrite it.
     */
    Optional<Long> firstEpoch() {
        return firstEpochs()
                .map(file -> Long.valueOf(file.getFileName().toString().substring(FIRST_EPOCH.length())))
                .findFirst();
    }

    /** Stores the epoch as the name of an empty file, since creating one is atomic. */
    void storeFirstEpoch(long epoch) throws IOException {
        Files.createFile(root.resolve(FIRST_EPOCH + epoch));
        sync(root);
    }

    void forgetFirstEpoch() throws IOException {
        for (Path file : firstEpochs().toList()) {
            Files.delete(file);
        }
    }

    private Stream<Path> firstEpochs() {
        return children(root).filter(file -> file.getFileName().toString().matches(FIRST_EPOCH + "\\d{1,18}"));
    }

    /** None for a folder that is missing, as Flink may delete one at any time. */
    private static Stream<Path> children(Path folder) {
        return Stream.of(requireNonNullElse(folder.toFile().listFiles(), new File[0]))
                .map(File::toPath);
    }

    private static void sync(Path fileOrFolder) throws IOException {
        try (FileChannel channel = FileChannel.open(fileOrFolder)) {
            channel.force(true);
        }
    }

    @Override
    public void close() throws IOException {
        lock.close();
        FileUtils.deleteDirectoryQuietly(scratch.toFile());
    }
}
