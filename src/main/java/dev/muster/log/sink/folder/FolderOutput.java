package dev.muster.log.sink.folder;

import dev.muster.config.BadSetting;
import dev.muster.config.FolderSettings;
import dev.muster.config.Settings;
import dev.muster.input.BadInput;
import dev.muster.log.Header;
import dev.muster.log.OutputRecord;
import dev.muster.log.RecordCodec;
import dev.muster.log.SerializedRecord;
import dev.muster.log.folder.ClusterFile;
import dev.muster.log.folder.FileTail;
import dev.muster.log.folder.StreamFolder;
import dev.muster.log.row.StreamName;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.flink.api.connector.sink2.SupportsWriterState;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.jspecify.annotations.Nullable;

/**
 * Appends each stream to one file in a folder.
 *
 * <p>Flink's file sink would show records only at checkpoints, in a new file each time.
 *
 * @param journal null if none is kept
 */
public record FolderOutput(
        String folder, FolderSettings settings, @Nullable Journal journal, boolean live, long epoch)
        implements Sink<SerializedRecord>, SupportsWriterState<SerializedRecord, FolderPosition> {
    /**
     * What a backtest has to know of the settings that a journal was kept under.
     *
     * @param metaKeys the keys of a job's meta that its lines hold
     * @param violations whether {@code sla-violations} is written beside it
     */
    public record Journal(Set<String> metaKeys, boolean violations) implements Serializable {}

    /** Adds the sink to a graph. The epoch is that of a start without state. */
    public static void write(
            DataStream<SerializedRecord> records,
            Settings settings,
            @Nullable Journal journal,
            Path folder,
            long epoch) {
        String path = folder.toAbsolutePath().normalize().toString();
        records.sinkTo(new FolderOutput(path, settings.folder(), journal, settings.live(), epoch))
                .uid("sink-folder")
                .name("folder")
                .setParallelism(1);
    }

    /** The file that a stream is written to. */
    public static Path file(Path folder, StreamName streamName) {
        return new StreamFolder(folder, streamName).records();
    }

    /** The header of some record in the folder, which tells whose it is. */
    static Optional<Header> owner(Path folder) throws IOException {
        for (StreamName streamName : StreamName.values()) {
            Optional<Header> first = firstHeader(file(folder, streamName));
            if (first.isPresent()) {
                return first;
            }
        }
        return Optional.empty();
    }

    /** The header of a file's first record, if it has a whole one. */
    static Optional<Header> firstHeader(Path file) throws IOException {
        try (FileTail lines = new FileTail(file)) {
            byte[] first = lines.next();
            return first == null ? Optional.empty() : RecordCodec.read(first).map(OutputRecord::header);
        } catch (NoSuchFileException | BadInput e) {
            return Optional.empty();
        }
    }

    /**
     * Creates the folder if it is missing, and notes whose it is.
     *
     * @throws BadSetting if it cannot be written, holds another cluster's output, or holds any although the run does
     *     not resume
     * @throws IOException if the disk is full, which is no fault of the settings
     */
    public static void prepare(Path folder, String cluster, boolean resuming) throws IOException {
        String refusal = "--output " + folder + ": ";
        try {
            Files.createDirectories(folder);
            for (StreamName streamName : StreamName.values()) {
                Path stream = folder.resolve(streamName.toString());
                if (Files.exists(stream) && !(Files.isDirectory(stream) && Files.isWritable(stream))) {
                    throw new BadSetting(refusal + streamName + " in it is not a writable folder");
                }
                if (!resuming && holdsRecords(new StreamFolder(folder, streamName))) {
                    throw new BadSetting(refusal
                            + "the folder already holds output; empty it, name another, or resume with --state");
                }
            }
            String owner = owner(folder).map(Header::cluster).orElse(cluster);
            if (!owner.equals(cluster)) {
                throw new BadSetting(refusal + "the folder holds the output of cluster \"" + owner + "\"");
            }
            Files.delete(Files.createTempFile(folder, ".probe", null));
        } catch (IOException e) {
            throw new BadSetting(refusal + "not a folder that can be created and written");
        }
        ClusterFile.write(folder, cluster);
    }

    private static boolean holdsRecords(StreamFolder stream) throws IOException {
        return !(stream.current().isEmpty()
                && stream.finished().isEmpty()
                && stream.archives().isEmpty());
    }

    @Override
    public SinkWriter<SerializedRecord> createWriter(WriterInitContext context) throws IOException {
        return restoreWriter(context, List.of());
    }

    @Override
    public StatefulSinkWriter<SerializedRecord, FolderPosition> restoreWriter(
            WriterInitContext context, Collection<FolderPosition> stored) throws IOException {
        return new FolderWriter(
                Path.of(folder),
                settings,
                journal,
                live,
                epoch,
                stored.stream().findFirst().orElse(null),
                context.getProcessingTimeService());
    }

    @Override
    public SimpleVersionedSerializer<FolderPosition> getWriterStateSerializer() {
        return new FolderPositionSerializer();
    }
}
