package dev.muster.log.sink.folder;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.muster.log.Json;
import dev.muster.log.sink.folder.FolderPosition.OfStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Stores a {@link FolderPosition} as JSON, with one decoder for each form that a release has stored. Both forms have the
 * same version number, and are told apart by their fields.
 */
final class FolderPositionSerializer implements SimpleVersionedSerializer<FolderPosition> {
    private static final int VERSION = 1;

    /** The form of release 0.1.0, which neither compacted its files nor checksummed them. */
    record LengthsOnly(long epoch, Map<String, Long> lengths) {
        FolderPosition decode() {
            Map<String, OfStream> streams = new HashMap<>();
            lengths.forEach((name, length) ->
                    streams.put(name, new OfStream(Generation.FIRST, length, TailChecksum.OF_NOTHING, null)));
            return new FolderPosition(epoch, streams, Set.of(), null);
        }
    }

    /** The form since release 0.2.0. Each map has the same streams, but {@code contents}, which that release lacks. */
    record Current(
            long epoch,
            Map<String, Long> lengths,
            Map<String, Long> checksums,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable
            Map<String, Long> contents,

            Map<String, Generation> generations,
            Set<String> incomplete,
            JournalQueue.@Nullable State journal) {
        FolderPosition decode() {
            Map<String, OfStream> streams = new HashMap<>();
            lengths.forEach((name, length) -> streams.put(
                    name,
                    new OfStream(
                            requireNonNull(generations.get(name)),
                            length,
                            new TailChecksum(TailChecksum.coverage(length), requireNonNull(checksums.get(name))),
                            contents == null ? null : contents.get(name))));
            return new FolderPosition(epoch, streams, incomplete, journal);
        }
    }

    @Override
    public int getVersion() {
        return VERSION;
    }

    /** Takes a position whose checksums come from {@link TailChecksum#of}, as those of every snapshot do. */
    @Override
    public byte[] serialize(FolderPosition position) {
        return Json.bytes(new Current(
                position.epoch(),
                byStream(position, OfStream::length),
                byStream(position, stream -> stream.checksum().crc()),
                byStream(position, OfStream::content),
                byStream(position, OfStream::generation),
                position.incomplete(),
                position.journal()));
    }

    private static <T> Map<String, T> byStream(FolderPosition position, Function<OfStream, @Nullable T> field) {
        Map<String, T> values = new HashMap<>();
        position.streams().forEach((name, stream) -> values.compute(name, (key, absent) -> field.apply(stream)));
        return values;
    }

    @Override
    public FolderPosition deserialize(int version, byte[] bytes) throws IOException {
        if (version != VERSION) {
            throw new IOException("A later release stored this folder's position (version " + version + ")");
        }
        return Json.parse(bytes).has("checksums")
                ? Json.read(bytes, Current.class).decode()
                : Json.read(bytes, LengthsOnly.class).decode();
    }
}
