package dev.muster.log.sink.folder;

import dev.muster.log.folder.FileTail;
import dev.muster.log.folder.RecordPrefix;
import dev.muster.log.folder.StreamFolder;
import dev.muster.log.row.StreamName;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.apache.flink.util.IOUtils;

/**
 * Replaces a stream's {@code records.jsonl} by one that holds only what is current at a clock time, and what comes after.
 *
 * <p>The clock is that of the slowest subtask, and in a replay or a backlog another can be days ahead. Its records stay,
 * so that readers find what they need of a time by the files' dates alone.
 *
 * <p>{@link #prepare} does nearly all the work, and may run beside the writer. The old file is replaced last, after its
 * copy is on the disk, so after a crash at any step {@link Rollback} finds the one or the other.
 */
final class Compaction implements Closeable {
    private final StreamFolder folder;
    private final Instant time;
    private final Instant horizon;
    private final long length;
    private boolean leftRecords;

    private final StagedFile archive;
    private final StagedFile finished;
    private final StagedFile current;

    /**
     * Compacts the first {@code length} bytes. Later ones are copied as they are.
     *
     * @param horizon a record that is dated later is not left for a clock that would never reach it
     */
    Compaction(StreamFolder folder, Instant time, Instant horizon, long number, long length) throws IOException {
        this.folder = folder;
        this.time = time;
        this.horizon = horizon;
        this.length = length;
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

    void prepare() throws IOException {
        Map<String, Long> firstKept = firstKept();
        try (FileTail lines = new FileTail(folder.records(), length);
                OutputStream packed = compress(archive.out())) {
            for (byte[] line = lines.next(); line != null; line = lines.next()) {
                writeLine(packed, line);
                RecordPrefix prefix = RecordPrefix.of(line);
                if (prefix == null) {
                    // It may be a damaged row, and readers must go on saying so.
                    writeLine(current.out(), line);
                } else if (folder.streamName() == StreamName.SLA_VIOLATIONS) {
                    // An episode's records stay together, so that no file shows it firing without its end.
                    writeLine((firstKept.containsKey(prefix.key()) ? current : finished).out(), line);
                } else if (lines.bookmark().offset() >= firstKept.getOrDefault(prefix.key(), Long.MAX_VALUE)) {
                    writeLine(current.out(), line);
                } else if (isFinished(line)) {
                    writeLine(finished.out(), line);
                }
            }
        }
        archive.sync();
        current.sync();
    }

    /** By row, where the first record that stays ends. One writer wrote them, so a later one is newer. */
    private Map<String, Long> firstKept() throws IOException {
        Map<String, Long> ends = new HashMap<>();
        try (FileTail lines = new FileTail(folder.records(), length)) {
            for (byte[] line = lines.next(); line != null; line = lines.next()) {
                RecordPrefix prefix = RecordPrefix.of(line);
                if (prefix == null) {
                    continue;
                }
                if (isAhead(line)) {
                    ends.putIfAbsent(prefix.key(), lines.bookmark().offset());
                    leftRecords = true;
                } else if (has(line, "\"deleted\":true") || isFinished(line)) {
                    ends.remove(prefix.key());
                } else {
                    ends.put(prefix.key(), lines.bookmark().offset());
                }
            }
        }
        return ends;
    }

    private boolean isAhead(byte[] line) {
        Instant written = RecordPrefix.time(line);
        return written != null && written.isAfter(time) && !written.isAfter(horizon);
    }

    /** Whether a line is a row of history that is not expected to change again. */
    private boolean isFinished(byte[] line) {
        return switch (folder.streamName()) {
            case RUNS -> has(line, "\"ended\":\"");
            case SLA_STATS -> has(line, "\"closed\":true");
            default -> folder.streamName().history();
        };
    }

    /** A quote within a value is escaped, so no text of a user's can pass for a field. */
    private static boolean has(byte[] line, String field) {
        return new String(line, StandardCharsets.ISO_8859_1).contains(field);
    }

    /** Adds what was written meanwhile, and returns the length of the new file. Nothing may be written after this. */
    long catchUp() throws IOException {
        try (InputStream in = Files.newInputStream(folder.records());
                OutputStream packed = compress(archive.out())) {
            in.skipNBytes(length);
            byte[] buffer = new byte[1 << 16];
            for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
                packed.write(buffer, 0, count);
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
