package dev.muster.log.sink.folder;

import static java.util.Objects.requireNonNull;

import dev.muster.input.BadInput;
import dev.muster.log.NewestByKey;
import dev.muster.log.RecordCodec;
import dev.muster.log.RecordLine;
import dev.muster.log.Versioned;
import dev.muster.log.folder.FileTail;
import dev.muster.log.folder.LineChecksum;
import dev.muster.log.folder.StreamFolder;
import dev.muster.log.row.StreamName;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Instant;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a stream's {@code records.jsonl} to hold only the rows that are current at a clock time, and all later
 * records.
 *
 * <p>That time is the watermark, and in a replay or a backlog one subtask can be days ahead of it. Records dated after
 * it are kept, so that a reader can pick the file for a past time by the dates in the file names.
 *
 * <p>{@link #prepare} does nearly all the work, and may run beside the writer. The old file is replaced last, after its
 * copy is on the disk, so after a crash at any step {@link Rollback} finds the one or the other.
 */
final class Compaction implements Closeable {
    private static final RecordLine.Field ENDED = new RecordLine.Field("ended");
    private static final RecordLine.Field CLOSED = new RecordLine.Field("closed");
    private static final RecordLine.Field CARRIED = new RecordLine.Field("carried");

    /** Where a record ends in the old file. */
    private record Offset(long seq, long end) implements Versioned {}

    private final StreamFolder folder;
    private final Instant time;
    private final Instant horizon;
    private final long length;
    private final @Nullable Long checksum;
    private boolean leftRecords;
    private boolean intact;
    private long keptSum;

    private final StagedFile archive;
    private final StagedFile finished;
    private final StagedFile current;

    /**
     * Compacts the first {@code length} bytes. Later ones are copied as they are.
     *
     * @param horizon records dated after this are compacted like past ones, since the clock would never reach them
     * @param checksum what the writer has computed of those bytes, if anything
     */
    Compaction(StreamFolder folder, Instant time, Instant horizon, long number, long length, @Nullable Long checksum)
            throws IOException {
        this.folder = folder;
        this.time = time;
        this.horizon = horizon;
        this.length = length;
        this.checksum = checksum;
        this.archive = new StagedFile(folder.archive(time, number));
        this.finished = new StagedFile(folder.finished(time, number));
        this.current = new StagedFile(folder.records());
    }

    Instant time() {
        return time;
    }

    /** Whether the new file holds records that a later compaction may move out or drop. */
    boolean leftRecords() {
        return leftRecords;
    }

    /** That of the lines that {@link #prepare} has kept, if they are known to be records as Muster writes them. */
    @Nullable
    Long keptChecksum() {
        return intact ? keptSum : null;
    }

    void prepare() throws IOException {
        NewestByKey<String, Offset> firstKept = firstKept();
        try (FileTail lines = new FileTail(folder.records(), length);
                OutputStream compressed = compress(archive.out())) {
            intact = LineChecksum.keptFor(folder.streamName());
            long foundSum = 0;
            for (byte[] json = lines.next(); json != null; json = lines.next()) {
                writeLine(compressed, json);
                RecordLine line = RecordLine.of(json);
                StagedFile destination = destination(line, lines.offset(), firstKept);
                if (destination != null) {
                    // A journal's lines become a snapshot at this time, so that the new file can be replayed alone.
                    boolean carried = folder.streamName() == StreamName.JOURNAL && line != null && !isAhead(line);
                    writeLine(destination.out(), carried ? requireNonNull(line).restated(time, CARRIED) : json);
                }
                long sum = intact ? LineChecksum.of(json) : 0;
                foundSum += sum;
                if (intact && destination == current) {
                    keptSum += sum;
                    // A file without a checksum, as an earlier release leaves it, earns one by having its rows parsed.
                    intact = checksum != null || (line != null && isSound(line));
                }
            }
            intact &= checksum == null || checksum == foundSum;
        }
        archive.sync();
        current.sync();
    }

    /** By key, the first record to keep: the one that is current at the clock time, or else the first after it. */
    private NewestByKey<String, Offset> firstKept() throws IOException {
        NewestByKey<String, Offset> kept = new NewestByKey<>();
        try (FileTail lines = new FileTail(folder.records(), length)) {
            for (byte[] json = lines.next(); json != null; json = lines.next()) {
                RecordLine line = RecordLine.of(json);
                if (line == null) {
                    continue;
                }
                String key = line.key();
                if (isAhead(line)) {
                    leftRecords = true;
                    if (kept.get(key) == null) {
                        kept.put(key, new Offset(line.seq(), lines.offset()));
                    }
                } else if (isFinished(line) || line.isRemoval()) {
                    kept.forget(key);
                } else {
                    kept.put(key, new Offset(line.seq(), lines.offset()));
                }
            }
        }
        return kept;
    }

    /** The file that a line is copied to, besides the archive; null to drop it. */
    private @Nullable StagedFile destination(
            @Nullable RecordLine line, long end, NewestByKey<String, Offset> firstKept) {
        if (line == null) {
            // Keep an unrecognized line: it may be a damaged row, which readers must go on reporting.
            return current;
        }
        Offset first = firstKept.get(line.key());
        if (folder.streamName() == StreamName.SLA_VIOLATIONS) {
            // An episode's records stay together, so that no file shows it firing without its end.
            return first != null ? current : finished;
        }
        if (first != null && end >= first.end()) {
            return current;
        }
        return isFinished(line) ? finished : null;
    }

    private boolean isSound(RecordLine line) {
        try {
            return RecordCodec.readComplete(line.json(), folder.streamName())
                    .filter(record -> (record.row() == null) == line.beginsAsRemoval())
                    .isPresent();
        } catch (BadInput e) {
            return false;
        }
    }

    private boolean isAhead(RecordLine line) {
        Instant written = line.time();
        return written != null && written.isAfter(time) && !written.isAfter(horizon);
    }

    /** Whether a line is a row of history that is not expected to change again. */
    private boolean isFinished(RecordLine line) {
        return switch (folder.streamName()) {
            case RUNS -> line.has(ENDED);
            case SLA_STATS -> line.isTrue(CLOSED);
            default -> folder.streamName().history();
        };
    }

    /** Copies what was appended during {@link #prepare} and returns the new length. No append may follow it. */
    long catchUp() throws IOException {
        try (InputStream in = Files.newInputStream(folder.records());
                OutputStream compressed = compress(archive.out())) {
            in.skipNBytes(length);
            byte[] buffer = new byte[1 << 16];
            for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
                compressed.write(buffer, 0, count);
                current.out().write(buffer, 0, count);
                leftRecords = true;
            }
        }
        return current.sync();
    }

    void commit() throws IOException {
        archive.commit();
        if (finished.sync() > 0) {
            finished.commit();
        }
        current.commit();
    }

    private static OutputStream compress(OutputStream out) throws IOException {
        return new BufferedOutputStream(
                new GZIPOutputStream(out, 1 << 16) {
                    {
                        def.setLevel(Deflater.BEST_SPEED);
                    }
                },
                1 << 16);
    }

    private static void writeLine(OutputStream out, byte[] line) throws IOException {
        out.write(line);
        out.write('\n');
    }

    @Override
    public void close() {
        IOUtils.closeAllQuietly(archive, finished, current);
    }
}
