package dev.muster.connector.file;

import static java.util.Objects.requireNonNullElse;

import dev.muster.config.BadSetting;
import dev.muster.connector.Lines;
import dev.muster.input.BadInput;
import dev.muster.input.Fields;
import dev.muster.output.Json;
import dev.muster.output.SerializedRecord;
import dev.muster.output.row.StreamName;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.jspecify.annotations.Nullable;

/**
 * Appends to a folder's files, and on a restore cuts them back to the checkpoint.
 *
 * <p>What came after the checkpoint is about to be worked out again, and may come out differently. Left in place, it
 * would hold rows that the job does not know of and so never corrects.
 */
final class FolderWriter extends LineWriter implements StatefulSinkWriter<SerializedRecord, FolderWriter.Position> {

    /**
     * The state of the folder at a checkpoint. Its field names are stored.
     *
     * @param epoch that of the records in it
     * @param lengths in bytes, by stream
     */
    record Position(long epoch, Map<String, Long> lengths) {}

    private record Open(FileOutputStream file, OutputStream buffered) {}

    private final Path folder;
    private final long epoch;
    private final Map<StreamName, Open> open = new EnumMap<>(StreamName.class);

    FolderWriter(Path folder, long freshEpoch, @Nullable Position restored, ProcessingTimeService time)
            throws IOException {
        super(time);
        this.folder = folder;
        this.epoch = restored == null ? freshEpoch : restored.epoch();
        for (StreamName streamName : StreamName.values()) {
            Long found = epochOf(file(streamName));
            if (found != null && found != epoch) {
                throw new SuppressRestartsException(
                        new BadSetting("--output " + folder + ": the folder holds the output of another run"));
            }
        }
        for (StreamName streamName : StreamName.values()) {
            if (Files.exists(file(streamName))) {
                cutBack(
                        file(streamName),
                        restored == null ? 0 : restored.lengths().getOrDefault(streamName.toString(), 0L));
            }
        }
    }

    private Path file(StreamName streamName) {
        return FolderOutput.file(folder, streamName);
    }

    /** The epoch of a file's first record; null if it has no whole one. */
    private static @Nullable Long epochOf(Path file) throws IOException {
        if (!Files.exists(file)) {
            return null;
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] first = new Lines(in).next();
            return first == null
                    ? null
                    : Fields.of(Json.parse(first)).get("epoch").whole();
        } catch (BadInput e) {
            return null;
        }
    }

    /** Cuts to a whole line, because the length may be that of another folder, which the job wrote before. */
    private static void cutBack(Path file, long length) throws IOException {
        try (RandomAccessFile records = new RandomAccessFile(file.toFile(), "rw")) {
            long end = Math.min(length, records.length());
            for (; end > 0; end--) {
                records.seek(end - 1);
                if (records.read() == '\n') {
                    break;
                }
            }
            records.setLength(end);
        }
    }

    @Override
    OutputStream streamFor(StreamName streamName) throws IOException {
        Open stream = open.get(streamName);
        if (stream == null) {
            Files.createDirectories(folder.resolve(streamName.toString()));
            FileOutputStream file = new FileOutputStream(file(streamName).toFile(), true);
            stream = new Open(file, new BufferedOutputStream(file, 1 << 16));
            open.put(streamName, stream);
        }
        return stream.buffered();
    }

    @Override
    void flushStreams() throws IOException {
        for (Open stream : open.values()) {
            stream.buffered().flush();
        }
    }

    @Override
    public List<Position> snapshotState(long checkpoint) throws IOException {
        for (Open stream : open.values()) {
            stream.file().getFD().sync();
        }
        Map<String, Long> lengths = new HashMap<>();
        Long written = null;
        for (StreamName streamName : StreamName.values()) {
            if (Files.exists(file(streamName))) {
                lengths.put(streamName.toString(), Files.size(file(streamName)));
                written = written != null ? written : epochOf(file(streamName));
            }
        }
        // A job that was restored with another kind of output brings its epoch along.
        return List.of(new Position(requireNonNullElse(written, epoch), lengths));
    }

    @Override
    public void close() throws IOException {
        for (Open stream : open.values()) {
            stream.file().close();
        }
    }
}
