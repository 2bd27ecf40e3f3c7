package dev.muster.connector.file;

import static java.util.Objects.requireNonNullElse;

import dev.muster.format.Decoded;
import dev.muster.format.LineDecoder;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Reads and decodes the files of a replay, and gives each line its clock time. It blocks, so it has its own thread. */
final class ReplayFeed {
    /** How many lines may wait for the first timestamp. Beyond that the input is unlikely to have any. */
    private static final int MAX_UNTIMED = 10_000;

    /**
     * One line that has been read.
     *
     * @param position null if a later run cannot continue from it
     * @param clock null if the input has shown no timestamp
     */
    record Entry(
            String file,
            long line,
            ReplayPosition.@Nullable InFile position,
            Decoded decoded,
            @Nullable Long clock) {}

    /** Takes entries, and may block. */
    interface Taker {
        void take(Entry entry) throws InterruptedException;
    }

    private final LineDecoder decoder;
    private final ReplayPosition start;
    private final Taker taker;
    private final List<Entry> untimed = new ArrayList<>();
    private @Nullable Long clock;

    ReplayFeed(LineDecoder decoder, ReplayPosition start, Taker taker) {
        this.decoder = decoder;
        this.start = start;
        this.taker = taker;
        this.clock = start.clock();
    }

    void read(List<String> files) throws InterruptedException {
        for (String file : files) {
            read(file);
        }
        release();
    }

    private void read(String file) throws InterruptedException {
        boolean standard = file.equals(ReplayInput.STANDARD_INPUT);
        ReplayPosition.InFile known = start.files().get(file);
        long number = 0;
        long firstLine = 0;
        try (InputStream in = standard ? System.in : new FileInputStream(file);
                Lines lines = new Lines(in, Lines.MAX_BYTES)) {
            for (Lines.Line line = lines.next(); line != null; line = lines.next()) {
                if (++number == 1) {
                    CRC32 checksum = new CRC32();
                    checksum.update(line.bytes);
                    firstLine = checksum.getValue();
                }
                if (known == null || known.firstLine() != firstLine || number > known.lines()) {
                    Decoded decoded = line.cut
                            ? rejected("the line is longer than " + (Lines.MAX_BYTES >> 20) + " MiB")
                            : decoder.decode(line.bytes, null);
                    add(new Entry(
                            file,
                            number,
                            standard ? null : new ReplayPosition.InFile(number, firstLine),
                            decoded,
                            null));
                }
            }
        } catch (IOException e) {
            String why = e instanceof EOFException ? "it breaks off" : e.getMessage();
            add(new Entry(file, number + 1, null, rejected("the rest of the file cannot be read: " + why), null));
        }
    }

    private static Decoded rejected(String cause) {
        Decoded decoded = new Decoded(null);
        decoded.reject(cause);
        return decoded;
    }

    private void add(Entry entry) throws InterruptedException {
        Instant newest = entry.decoded().newest();
        if (newest != null) {
            clock = Math.max(newest.toEpochMilli(), requireNonNullElse(clock, 0L));
        }
        untimed.add(entry);
        if (clock != null || untimed.size() >= MAX_UNTIMED) {
            release();
        }
    }

    private void release() throws InterruptedException {
        for (Entry entry : untimed) {
            taker.take(new Entry(entry.file(), entry.line(), entry.position(), entry.decoded(), clock));
        }
        untimed.clear();
    }
}
