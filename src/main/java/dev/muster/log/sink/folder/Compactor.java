package dev.muster.log.sink.folder;

import dev.muster.config.FolderSettings;
import dev.muster.log.Header;
import dev.muster.log.folder.StreamFolder;
import dev.muster.log.folder.StreamFolder.Segment;
import dev.muster.log.row.StreamName;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a folder's streams are compacted and their old segments dropped, by the job's clock.
 *
 * <p>One compaction runs at a time, on its own thread. A live run writes on meanwhile, so that its output stays fresh. A
 * replay waits, or its clock would run days ahead.
 */
final class Compactor implements AutoCloseable {
    private static final Duration CHECK_INTERVAL = Duration.ofMinutes(1);
    private static final Duration SHORTEST_INTERVAL = Duration.ofHours(1);
    private static final Duration LONGEST_INTERVAL = Duration.ofDays(1);
    private static final long MIN_GROWTH = 1 << 20;

    private record Running(
            StreamFile stream, Generation generation, long flushedSum, Compaction compaction, Future<?> prepared) {}

    private final Collection<StreamFile> streams;
    private final FolderSettings settings;
    private final boolean live;
    private final FolderWriter writer;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(new ExecutorThreadFactory("compaction"));
    private @Nullable Running running;
    private Instant checked = Instant.MIN;

    Compactor(Collection<StreamFile> streams, FolderSettings settings, boolean live, FolderWriter writer) {
        this.streams = streams;
        this.settings = settings;
        this.live = live;
        this.writer = writer;
    }

    void advance(Instant clock) throws IOException {
        if (running != null && running.prepared().isDone()) {
            finish(running);
        }
        if (clock.isBefore(checked.plus(CHECK_INTERVAL))) {
            return;
        }
        checked = clock;
        for (StreamFile stream : streams) {
            expire(stream, clock);
            if (running == null && due(stream, clock)) {
                running = start(stream, clock);
                if (!live) {
                    finish(running);
                    expire(stream, clock);
                }
            }
        }
    }

    /** Due by age, or after growth by half, which bounds both the stale records and the write amplification. */
    private boolean due(StreamFile stream, Instant clock) throws IOException {
        stream.flush();
        Generation generation = stream.generation();
        long growth = stream.length() - generation.carried();
        if (growth <= 0 && !generation.leftRecords()) {
            return false;
        }
        // After a replay of the future, or with a wall clock that was set back, the age is negative.
        Duration age = Duration.between(since(stream), clock).abs();
        if (age.compareTo(SHORTEST_INTERVAL) < 0) {
            return false;
        }
        // A replay's first compaction goes by age alone, so that a short replay keeps all its records in records.jsonl.
        boolean large = (live || generation.number() > 0) && growth >= Math.max(MIN_GROWTH, generation.carried() / 2);
        return large || age.compareTo(LONGEST_INTERVAL) >= 0 || age.compareTo(archiveLife(stream.folder())) >= 0;
    }

    private static Instant since(StreamFile stream) throws IOException {
        Long since = stream.generation().since();
        return since != null
                ? Instant.ofEpochMilli(since)
                : FolderOutput.firstHeader(stream.folder().records())
                        .map(Header::time)
                        .orElse(Instant.EPOCH);
    }

    private Running start(StreamFile stream, Instant clock) throws IOException {
        Generation generation = stream.generation();
        // State restored from a replay can date records in the future, which a live clock would not reach.
        Instant horizon = live ? Instant.now().plus(SHORTEST_INTERVAL) : Instant.MAX;
        // Readers take the time from the files' names, which have no fraction of a second.
        Instant time = clock.truncatedTo(ChronoUnit.SECONDS);
        Compaction compaction =
                new Compaction(stream.folder(), time, horizon, generation.number(), stream.length(), stream.checksum());
        return new Running(stream, generation, stream.flushedSum(), compaction, thread.submit(() -> {
            compaction.prepare();
            return null;
        }));
    }

    private void finish(Running done) throws IOException {
        StreamFile stream = done.stream();
        Compaction compaction = done.compaction();
        try {
            done.prepared().get();
        } catch (ExecutionException e) {
            throw new IOException("Cannot compact " + stream.folder().records(), e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException(
                    "Interrupted while compacting " + stream.folder().records(), e);
        }
        stream.flush();
        // Discard the result if the file was emptied meanwhile, which starts a new generation.
        if (stream.generation().equals(done.generation())) {
            long length = compaction.catchUp();
            stream.flush();
            writer.announce(stream.folder().streamName(), length);
            compaction.commit();
            Long kept = compaction.keptChecksum();
            stream.begin(
                    new Generation(
                            done.generation().number() + 1,
                            compaction.time().toEpochMilli(),
                            length,
                            compaction.leftRecords()),
                    kept == null ? null : kept + stream.flushedSum() - done.flushedSum());
            writer.compacted();
        }
        compaction.close();
        running = null;
    }

    /** Drops the oldest first, so that no row is left without the record that replaced or removed it. */
    private void expire(StreamFile stream, Instant clock) throws IOException {
        if (stream.generation().number() == 0) {
            return;
        }
        StreamFolder folder = stream.folder();
        for (Segment archive : older(folder.archives(), archiveLife(folder), clock)) {
            if (!writer.needs(folder.streamName(), archive.number())) {
                Files.deleteIfExists(archive.file());
                writer.dropped(folder.streamName(), archive);
            }
        }
        if (settings.keep() != null) {
            for (Segment finished : older(folder.finished(), settings.keep(), clock)) {
                if (folder.streamName() == StreamName.SLA_VIOLATIONS) {
                    writer.droppedEpisodes(finished);
                }
                Files.deleteIfExists(finished.file());
            }
        }
    }

    private static List<Segment> older(List<Segment> segments, Duration life, Instant clock) {
        return segments.stream()
                .takeWhile(segment -> Duration.between(segment.time(), clock).compareTo(life) >= 0)
                .toList();
    }

    /** An archive holds finished history too, which must not outlast {@code keep}. */
    private Duration archiveLife(StreamFolder folder) {
        Duration keep = settings.keep();
        boolean kept = folder.streamName().history()
                || folder.streamName() == StreamName.SLA_VIOLATIONS
                || folder.streamName() == StreamName.JOURNAL;
        return kept && keep != null && keep.compareTo(settings.history()) < 0 ? keep : settings.history();
    }

    /** Abandons a compaction that is under way. The next writer begins it again. */
    @Override
    public void close() {
        thread.shutdownNow();
        if (running != null) {
            running.compaction().close();
        }
    }
}
