package dev.muster.log.sink.folder;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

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
import java.util.Optional;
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

/** Appends to a folder's files, has them compacted, and on a restore takes them back to the checkpoint. */
final class FolderWriter extends LineWriter
        implements StatefulSinkWriter<SerializedRecord, FolderWriter.Position>, Compactor.Writer {
    private static final Logger LOG = LoggerFactory.getLogger(FolderWriter.class);

    /** The newest checkpoint may not complete, and the one before it may turn out to be damaged. */
    private static final int RESTORABLE_CHECKPOINTS = 3;

    /**
     * The state of the folder at a checkpoint, by stream. Its field names are stored, and the first release stored only
     * the first two.
     *
     * @param epoch that of the records in it
     * @param lengths in bytes
     * @param incomplete as in the {@link Manifest}
     */
    record Position(
            long epoch,
            Map<String, Long> lengths,
            Map<String, Long> checksums,
            Map<String, Generation> generations,
            Set<String> incomplete) {
        Position {
            checksums = requireNonNullElse(checksums, Map.of());
            generations = requireNonNullElse(generations, Map.of());
            incomplete = requireNonNullElse(incomplete, Set.of());
        }

        Generation generation(StreamName streamName) {
            return generations.getOrDefault(streamName.toString(), Generation.FIRST);
        }
    }

    private final Path folder;
    private final long epoch;
    private final Map<StreamName, StreamFile> streams = new EnumMap<>(StreamName.class);
    private final Set<String> incomplete = new TreeSet<>();
    private final Deque<Position> checkpoints = new ArrayDeque<>();
    private final HistoryStarts historyStarts;
    private final Compactor compactor;

    FolderWriter(
            Path folder,
            FolderSettings settings,
            boolean live,
            long freshEpoch,
            @Nullable Position restored,
            ProcessingTimeService time)
            throws IOException {
        super(time);
        Position start = restored == null ? new Position(freshEpoch, Map.of(), Map.of(), Map.of(), Set.of()) : restored;
        this.folder = folder;
        this.epoch = start.epoch();
        this.historyStarts = new HistoryStarts(Manifest.read(folder));
        if (epochFound().orElse(epoch) != epoch) {
            throw new SuppressRestartsException(
                    new BadSetting("--output " + folder + ": the folder holds the output of another run"));
        }
        if (restored != null) {
            checkpoints.add(restored);
        }
        incomplete.addAll(start.incomplete());
        // The sources row goes back first, so that it never vouches for rows that have been taken back.
        restore(StreamName.SOURCES, start);
        for (StreamName streamName : EnumSet.complementOf(EnumSet.of(StreamName.SOURCES))) {
            restore(streamName, start);
        }
        writeManifest(lengths());
        this.compactor = new Compactor(streams.values(), settings, live, this);
    }

    private Optional<Long> epochFound() throws IOException {
        for (StreamName streamName : StreamName.values()) {
            Optional<Header> first = FolderOutput.firstHeader(FolderOutput.file(folder, streamName));
            if (first.isPresent()) {
                return first.map(Header::epoch);
            }
        }
        return Optional.empty();
    }

    private void restore(StreamName streamName, Position position) throws IOException {
        StreamFolder stream = new StreamFolder(folder, streamName);
        String name = streamName.toString();
        Generation generation = position.generation(streamName);
        StagedFile.deleteLeftovers(stream.path());
        long length = position.lengths().getOrDefault(name, 0L);
        if (!Rollback.to(
                stream, generation.number(), length, position.checksums().get(name))) {
            if (Files.exists(stream.path())) {
                LOG.warn("{} no longer holds what it did at the checkpoint", stream.records());
            }
            // Nobody knows which of its rows the restored job would correct.
            Rollback.cut(
                    stream.records(),
                    streamName.history() ? stream.records().toFile().length() : 0);
            if (streamName.needsEveryRow()) {
                incomplete.add(name);
            }
            long last = Stream.concat(stream.archives().stream(), stream.finished().stream())
                    .mapToLong(Segment::number)
                    .reduce(generation.number(), Math::max);
            generation = Generation.empty(last + 1, null);
        }
        streams.put(streamName, new StreamFile(stream, generation));
    }

    @Override
    protected void append(SerializedRecord record) throws IOException {
        if (record.streamName() == StreamName.SOURCES) {
            if (record.asOf() != null) {
                // A restored job has written every row again before it vouches for any.
                incomplete.clear();
                historyStarts.vouch(record.asOf());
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
        super.writeWatermark(mark);
        // Flink's final watermark says that the input has ended, not that all time has passed.
        if (mark.getTimestamp() > 0 && mark.getTimestamp() < Long.MAX_VALUE) {
            compactor.advance(Instant.ofEpochMilli(mark.getTimestamp()));
        }
    }

    @Override
    public void announce(StreamName streamName, long length) throws IOException {
        Map<String, Long> lengths = lengths();
        lengths.put(streamName.toString(), length);
        writeManifest(lengths);
    }

    @Override
    public boolean needs(StreamName streamName, long generation) {
        return checkpoints.stream().anyMatch(each -> each.generation(streamName).number() == generation);
    }

    @Override
    public void dropped(StreamName streamName, Segment archive) throws IOException {
        historyStarts.dropped(streamName, archive);
        writeManifest(lengths());
    }

    private Map<String, Long> lengths() {
        Map<String, Long> lengths = new HashMap<>();
        streams.forEach((streamName, stream) -> lengths.put(streamName.toString(), stream.length()));
        return lengths;
    }

    private void writeManifest(Map<String, Long> lengths) throws IOException {
        try (StagedFile manifest = new StagedFile(Manifest.file(folder))) {
            manifest.out().write(Json.bytes(new Manifest(lengths, incomplete, historyStarts.update(streams.values()))));
            manifest.commitWithoutSync();
        }
    }

    @Override
    public List<Position> snapshotState(long checkpoint) throws IOException {
        Map<String, Long> checksums = new HashMap<>();
        Map<String, Generation> generations = new HashMap<>();
        for (StreamFile stream : streams.values()) {
            stream.sync();
            String name = stream.folder().streamName().toString();
            checksums.put(name, Rollback.checksum(stream.folder().records(), stream.length()));
            generations.put(name, stream.generation());
        }
        // A job that was restored with another kind of output brings its epoch along.
        Position position =
                new Position(epochFound().orElse(epoch), lengths(), checksums, generations, Set.copyOf(incomplete));
        checkpoints.add(position);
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
