package dev.muster.connector.file;

import dev.muster.config.Endpoint;
import dev.muster.input.Decoded;
import dev.muster.log.journal.JournalInput;
import dev.muster.scheduler.LineDecoder;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** Reads and decodes the files of a replay. It blocks, so it has its own thread. */
final class ReplayFetcher {
    /** After a pipe has been idle this long, the {@link ReplayClock} stops waiting for more timestamps. */
    private static final int PAUSE_MILLIS = 1000;

    private static final int POLL_MILLIS = 10;

    /**
     * One chunk that has been read.
     *
     * @param size its bytes in the input, which bound the memory that its updates take
     * @param position null if a later run cannot continue from it
     * @param clock null if the input has shown no timestamp
     */
    record Entry(
            String file,
            long line,
            int size,
            ReplayPosition.@Nullable InFile position,
            Decoded decoded,
            @Nullable Long clock) {
        Entry with(Decoded decoded, @Nullable Long clock) {
            return new Entry(file, line, size, position, decoded, clock);
        }
    }

    /** Receives the entries in order. It may block, which applies backpressure. */
    interface Receiver {
        void take(Entry entry) throws InterruptedException;
    }

    private final LineDecoder decoder;
    private final ReplayPosition start;
    private final ReplayClock clock;

    /** @param retention a timestamp that is more than this ahead of its neighbors counts as wrong */
    ReplayFetcher(LineDecoder decoder, ReplayPosition start, Duration retention, Receiver receiver) {
        this.decoder = decoder;
        this.start = start;
        this.clock = new ReplayClock(decoder, start.clock(), retention, receiver);
    }

    void read(List<String> files) throws InterruptedException {
        for (String file : files) {
            read(file, () -> open(file));
        }
        clock.end();
    }

    void read(Endpoint.Journal journal) throws InterruptedException {
        read("journal", () -> new JournalInput(Path.of(journal.output()), journal.first(), journal.until()));
        clock.end();
    }

    private void read(String file, IOSupplier<InputStream> opener) throws InterruptedException {
        try (FileDecoder lines = new FileDecoder(file, start.files().get(file), decoder, clock)) {
            try (InputStream raw = opener.get()) {
                lines.read(raw);
            } catch (IOException e) {
                Decoded rejected = new Decoded(null);
                rejected.reject("the rest of the file cannot be read: "
                        + (e instanceof EOFException ? "it breaks off" : e.getMessage()));
                clock.add(new ReplayClock.Line(new Entry(file, lines.line(), 0, null, rejected, null), null));
            }
        }
    }

    private InputStream open(String file) throws IOException {
        InputStream in = file.equals(ReplayInput.STANDARD_INPUT) ? System.in : new FileInputStream(file);
        return isPipe(file) ? new Pipe(in) : in;
    }

    /** Whether its next line may be hours away. */
    static boolean isPipe(String file) {
        return file.equals(ReplayInput.STANDARD_INPUT) || !Files.isRegularFile(Path.of(file));
    }

    /** Makes the clock release its buffered lines when the pipe goes idle, since the next ones may be hours away. */
    private final class Pipe extends ProxyInputStream {
        Pipe(InputStream in) {
            super(in);
        }

        @Override
        protected void beforeRead(int length) throws IOException {
            try {
                for (int waited = 0; clock.awaitsMore() && in.available() == 0; waited += POLL_MILLIS) {
                    if (waited < PAUSE_MILLIS) {
                        Thread.sleep(POLL_MILLIS);
                    } else {
                        clock.decideNow();
                    }
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException();
            }
        }
    }
}
