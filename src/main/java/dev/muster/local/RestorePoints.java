package dev.muster.local;

import static java.util.Objects.requireNonNull;

import dev.muster.config.BadSetting;
import dev.muster.job.CheckpointInfo;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Chooses what to resume from: the newest checkpoint or savepoint in a state folder that is not known to be damaged. */
final class RestorePoints {
    private static final Pattern CHECKPOINT = Pattern.compile("chk-(\\d{1,18})");

    private final StateFolder state;

    /** The snapshots that cannot be restored, and why. Not persisted, since the cause may be gone by the next run. */
    private final Map<Path, String> damaged = new HashMap<>();

    /**
     * The snapshot to restore.
     *
     * @param path null if nothing can be restored
     * @param skipped a clause for each newer one that cannot be restored
     * @param fallingBack whether the job may have got further than this before
     */
    record Choice(@Nullable Path path, List<String> skipped, boolean fallingBack) {}

    private record Found(Path path, boolean spare, long id, long modified) {}

    RestorePoints(StateFolder state) {
        this.state = state;
    }

    Choice choose() throws IOException {
        List<String> skipped = new ArrayList<>();
        for (Found each : newestFirst()) {
            String why = damaged.get(each.path());
            if (why == null) {
                return new Choice(each.path(), skipped, each.spare() || !skipped.isEmpty());
            }
            skipped.add(each.path() + " cannot be restored (" + why + ")");
        }
        return new Choice(null, skipped, false);
    }

    /** Notes that a job has failed to restore the present choice. Damage outside the metadata shows only then. */
    void restoreFailed(Throwable failure) throws IOException {
        Path path = choose().path();
        if (path != null) {
            damaged.put(path, ExceptionUtils.getRootCauseMessage(failure));
        }
    }

    /** Those that are not known to be damaged, in the order in which they would be chosen. */
    List<Path> usable() throws IOException {
        return newestFirst().stream()
                .map(Found::path)
                .filter(path -> !damaged.containsKey(path))
                .toList();
    }

    /**
     * Sorts by checkpoint id, since modification times change with a copy or a wrong clock. A spare savepoint comes
     * last even if it is newer: Flink fails over to checkpoints only, so the output may have been rolled back past it.
     */
    private List<Found> newestFirst() throws IOException {
        // Flink writes the metadata file last.
        try (Stream<Path> files = Files.find(
                state.root(), 4, (path, attributes) -> path.endsWith("_metadata"), FileVisitOption.FOLLOW_LINKS)) {
            return files.map(this::inspect)
                    .sorted(Comparator.comparing((Found each) -> !each.spare())
                            .thenComparingLong(Found::id)
                            .thenComparingLong(Found::modified)
                            .reversed())
                    .toList();
        }
    }

    private Found inspect(Path metadata) {
        if (!Files.isReadable(metadata)) {
            throw new BadSetting("--state: no permission to read " + metadata);
        }
        Path path = requireNonNull(metadata.getParent());
        long id;
        try {
            id = CheckpointInfo.read(LocalJob.uri(path)).id();
        } catch (IOException e) {
            damaged.put(path, "its _metadata is damaged");
            // A savepoint's name has no id, so it may have been the newest.
            Matcher name = CHECKPOINT.matcher(path.getFileName().toString());
            id = name.matches() ? Long.parseLong(name.group(1)) : Long.MAX_VALUE;
        }
        return new Found(
                path, path.startsWith(state.spares()), id, metadata.toFile().lastModified());
    }
}
