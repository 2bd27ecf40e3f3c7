package dev.muster.log.sink.folder;

import static java.util.Objects.requireNonNull;

import dev.muster.config.BadSetting;
import dev.muster.config.FolderSettings;
import dev.muster.log.Header;
import dev.muster.log.Json;
import dev.muster.log.SerializedRecord;
import dev.muster.log.folder.Manifest;
import dev.muster.log.folder.StreamFolder;
import dev.muster.log.folder.StreamFolder.Segment;
import dev.muster.log.row.StreamName;
import dev.muster.log.sink.LineWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Appends to a folder's files and runs their compaction. On a restore it rolls them back to the checkpoint. */
final class FolderWriter extends LineWriter implements StatefulSinkWriter<SerializedRecord, FolderPosition> {
    private static final Logger LOG = LoggerFactory.getLogger(FolderWriter.class);

    /** The newest checkpoint may not complete, and the one before it may turn out to be damaged. */
    private static final int RESTORABLE_CHECKPOINTS = 3;

    private final Path folder;
    private final long epoch;
    private final Map<StreamName, StreamFile> streams = new EnumMap<>(StreamName.class);
    private final Set<String> incomplete = new TreeSet<>();
    /** Where the streams ended at each of those. A whole position would keep the journal's held lines alive. */
    private final Deque<Map<String, FolderPosition.OfStream>> checkpoints = new ArrayDeque<>();

    private final HistoryStarts historyStarts;
    private final Compactor compactor;
    private final @Nullable JournalQueue journal;

    FolderWriter(
            Path folder,
            FolderSettings settings,
            FolderOutput.@Nullable Journal journalSettings,
            boolean live,
            long freshEpoch,
            @Nullable FolderPosition restored,
            ProcessingTimeService time)
            throws IOException {
        super(time);
        FolderPosition start = restored == null ? FolderPosition.start(freshEpoch) : restored;
        this.folder = folder;
        this.epoch = start.epoch();
        this.historyStarts = new HistoryStarts(Manifest.read(folder));
        if (epochInFolder() != epoch) {
            throw new SuppressRestartsException(
                    new BadSetting("--output " + folder + ": the folder holds the output of another run"));
        }
        if (restored != null) {
            checkpoints.add(restored.streams());
        }
        incomplete.addAll(start.incomplete());
        // Roll back sources first, so that its asOf never covers rows that are already truncated.
        restore(StreamName.SOURCES, start.of(StreamName.SOURCES));
        for (StreamName streamName : EnumSet.complementOf(EnumSet.of(StreamName.SOURCES, StreamName.JOURNAL))) {
            restore(streamName, start.of(streamName));
        }
        this.journal = openJournal(journalSettings, start);
        writeManifest(lengths());
        this.compactor = new Compactor(streams.values(), settings, live, this);
    }

    private long epochInFolder() throws IOException {
        return FolderOutput.owner(folder).map(Header::epoch).orElse(epoch);
    }

    /** Deletes a journal that is turned off. One that is turned on begins with the state that the restored job repeats. */
    private @Nullable JournalQueue openJournal(FolderOutput.@Nullable Journal settings, FolderPosition start)
            throws IOException {
        boolean goesOn = settings != null && start.journal() != null;
        StreamFile file =
                restore(StreamName.JOURNAL, goesOn ? start.of(StreamName.JOURNAL) : FolderPosition.OfStream.START);
        if (settings == null) {
            return null;
        }
        if (!goesOn) {
            incomplete.add(StreamName.JOURNAL.toString());
        }
        JournalQueue queue = new JournalQueue(file, settings, start.journal());
        if (lacks(StreamName.SLA_VIOLATIONS)) {
            queue.loseEpisodes(queue.reached());
        }
        return queue;
    }

    private StreamFile restore(StreamName streamName, FolderPosition.OfStream position) throws IOException {
        StreamFolder stream = new StreamFolder(folder, streamName);
        Generation generation = position.generation();
        StagedFile.deleteLeftovers(stream.path());
        if (!Rollback.to(stream, position)) {
            if (Files.exists(stream.path())) {
                LOG.warn("{} no longer holds what it did at the checkpoint", stream.records());
            }
            // The file does not match the checkpoint, so any current row may be wrong. Only history is kept.
            Rollback.cut(
                    stream.records(),
                    streamName.history() ? stream.records().toFile().length() : 0);
            if (streamName.needsEveryRow()) {
                incomplete.add(streamName.toString());
            }
            long last = Stream.concat(stream.archives().stream(), stream.finished().stream())
                    .mapToLong(Segment::number)
                    .reduce(generation.number(), Math::max);
            generation = Generation.empty(last + 1, null);
        }
        StreamFile file = new StreamFile(stream, generation, position.content());
        streams.put(streamName, file);
        return file;
    }

    @Override
    protected void append(SerializedRecord record) throws IOException {
        if (record.streamName() == StreamName.JOURNAL) {
            requireNonNull(journal).add(record);
            return;
        }
        if (record.streamName() == StreamName.SOURCES) {
            if (record.asOf() != null) {
                // A restored job rewrites every current row before its first asOf, so no stream lacks any now.
                incomplete.clear();
                historyStarts.completeUpTo(record.asOf());
            }
            writeManifest(lengths());
        }
        requireNonNull(streams.get(record.streamName())).append(record.json());
    }

    @Override
    protected boolean lacks(StreamName streamName) {
        return incomplete.contains(streamName.toString());
    }

    @Override
    protected void flushStreams() throws IOException {
        for (StreamFile stream : streams.values()) {
            stream.flush();
        }
    }

    @Override
    public void writeWatermark(Watermark mark) throws IOException {
        // First, since a sources record vouches for the journal too.
        if (journal != null) {
            journal.release(mark.getTimestamp());
        }
        super.writeWatermark(mark);
        // Flink's final watermark says that the input has ended, not that all time has passed.
        if (mark.getTimestamp() > 0 && mark.getTimestamp() < Long.MAX_VALUE) {
            compactor.advance(Instant.ofEpochMilli(mark.getTimestamp()));
        }
    }

    /** Lowers the length in the manifest before a compaction shrinks the file, or readers would report a loss. */
    void announce(StreamName streamName, long length) throws IOException {
        Map<String, Long> lengths = lengths();
        lengths.put(streamName.toString(), length);
        writeManifest(lengths);
    }

    /** Puts the checksum of the new file into the manifest. */
    void compacted() throws IOException {
        writeManifest(lengths());
    }

    /** Whether a recent checkpoint could not be restored without the archive of this generation. */
    boolean needs(StreamName streamName, long generation) {
        return checkpoints.stream()
                .map(ends -> ends.getOrDefault(streamName.toString(), FolderPosition.OfStream.START))
                .anyMatch(end -> end.generation().number() == generation);
    }

    /** Records in the manifest that a stream's history now starts where this deleted archive ended. */
    void dropped(StreamName streamName, Segment archive) throws IOException {
        historyStarts.dropped(streamName, archive);
        writeManifest(lengths());
    }

    /** Records in the manifest that {@code keep} has ended the episodes of this segment. */
    void droppedEpisodes(Segment finished) throws IOException {
        if (journal != null) {
            journal.loseEpisodes(finished.time().toEpochMilli());
            writeManifest(lengths());
        }
    }

    private Map<String, Long> lengths() {
        Map<String, Long> lengths = new HashMap<>();
        streams.forEach((streamName, stream) -> lengths.put(streamName.toString(), stream.length()));
        return lengths;
    }

    private void writeManifest(Map<String, Long> lengths) throws IOException {
        Map<String, Long> checksums = new HashMap<>();
        streams.forEach((streamName, stream) -> {
            Long checksum = stream.checksum();
            if (checksum != null && Objects.equals(lengths.get(streamName.toString()), stream.length())) {
                checksums.put(streamName.toString(), checksum);
            }
        });
        try (StagedFile manifest = new StagedFile(Manifest.file(folder))) {
            manifest.out()
                    .write(Json.bytes(new Manifest(
                            lengths,
                            checksums,
                            incomplete,
                            historyStarts.update(streams.values()),
                            journal == null ? null : journal.scope())));
            manifest.commitWithoutSync();
        }
    }

    @Override
    public List<FolderPosition> snapshotState(long checkpoint) throws IOException {
        Map<String, FolderPosition.OfStream> ends = new HashMap<>();
        for (StreamFile stream : streams.values()) {
            stream.sync();
            TailChecksum checksum = TailChecksum.of(stream.folder().records(), stream.length());
            ends.put(
                    stream.folder().streamName().toString(),
                    new FolderPosition.OfStream(stream.generation(), stream.length(), checksum, stream.checksum()));
        }
        // Prefer the epoch in the files: a job restored from a run with another kind of output writes that run's epoch.
        FolderPosition position = new FolderPosition(
                epochInFolder(), ends, Set.copyOf(incomplete), journal == null ? null : journal.snapshot());
        checkpoints.add(ends);
        if (checkpoints.size() > RESTORABLE_CHECKPOINTS) {
            checkpoints.remove();
        }
        return List.of(position);
    }

    @Override
    public void close() throws IOException {
        compactor.close();
        for (StreamFile stream : streams.values()) {
            stream.close();
        }
    }
}
