package dev.muster.connector.file;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.connector.Lines;
import dev.muster.format.BadInput;
import dev.muster.format.Decoded;
import dev.muster.format.LineDecoder;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Reads and decodes the files of a replay, and gives each line its clock time. It blocks, so it has its own thread. */
final class ReplayFeed {
    /** How many lines may wait for the first timestamp. Beyond that the input is unlikely to have any. */
    private static final int MAX_UNTIMED = 10_000;

    private static final byte[] GZIP_MAGIC = {0x1f, (byte) 0x8b};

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
        long number = 1;
        CRC32 firstLine = new CRC32();
        try (InputStream raw = standard ? System.in : new FileInputStream(file);
                InputStream in = unpacked(raw)) {
            for (Lines lines = new Lines(in); !lines.ended(); number++) {
                Decoded decoded;
                try {
                    byte[] line = lines.next();
                    if (line == null) {
                        break;
                    }
                    if (number == 1) {
                        firstLine.update(line);
                    }
                    decoded = decoder.decode(line, null);
                } catch (BadInput e) {
                    decoded = rejected(requireNonNull(e.getMessage()));
                }
                // A last line that breaks off may be finished by the time of a resume, and is then read again.
                boolean unfinished = lines.ended() && decoded.cause() != null;
                if (known == null || known.firstLine() != firstLine.getValue() || number > known.lines()) {
                    add(new Entry(
                            file,
                            number,
                            standard || unfinished ? null : new ReplayPosition.InFile(number, firstLine.getValue()),
                            decoded,
                            null));
                }
            }
        } catch (IOException e) {
            String why = e instanceof EOFException ? "it breaks off" : e.getMessage();
            add(new Entry(file, number, null, rejected("the rest of the file cannot be read: " + why), null));
        }
    }

    /** Unpacks a stream that starts as gzip does. */
    private static InputStream unpacked(InputStream raw) throws IOException {
        PushbackInputStream peeked = new PushbackInputStream(raw, GZIP_MAGIC.length);
        byte[] start = peeked.readNBytes(GZIP_MAGIC.length);
        peeked.unread(start);
        return Arrays.equals(start, GZIP_MAGIC) ? new GZIPInputStream(peeked, 1 << 16) : peeked;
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
