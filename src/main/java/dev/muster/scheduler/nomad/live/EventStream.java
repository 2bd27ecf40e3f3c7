package dev.muster.scheduler.nomad.live;

import dev.muster.connector.Lines;
import dev.muster.connector.OrderedPool;
import dev.muster.input.BadInput;
import dev.muster.input.Decoded;
import dev.muster.input.Fields;
import dev.muster.scheduler.nomad.Frame;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAdder;

/** Reads one connection to the event stream, on a thread of its own. A pool decodes the frames. */
final class EventStream implements AutoCloseable {
    private static final Duration FIRST_LINE = Duration.ofSeconds(10);

    private final WatchedBody body;
    private final long offset;
    private final Sequencer sequencer;
    private final LongAdder count;
    private final CountDownLatch answered = new CountDownLatch(1);
    private final Future<Boolean> reading;
    private volatile boolean accepted;

    /** Returns once the first line has arrived. Nomad refuses a stream with status 200 and an empty body. */
    static EventStream open(NomadApi api, Cursor from, Sequencer sequencer, ExecutorService threads, LongAdder count)
            throws NomadException, InterruptedException {
        EventStream stream = new EventStream(
                new WatchedBody(api.events(from.frameIndex())), from.versionOffset(), sequencer, threads, count);
        boolean open = false;
        try {
            open = stream.answered.await(FIRST_LINE.toMillis(), TimeUnit.MILLISECONDS) && stream.accepted;
        } finally {
            if (!open) {
                stream.close();
            }
        }
        if (!open) {
            requireStreaming(api, threads);
            throw api.http().refusal(NomadApi.STREAM_NEEDS);
        }
        return stream;
    }

    /** Checks that the server streams at all, by opening a node-only stream, which any token that can probe may read. */
    static void requireStreaming(NomadApi api, ExecutorService threads) throws NomadException, InterruptedException {
        if (answers(api.nodeEvents(), threads)) {
            return;
        }
        // Throws a more exact error if the token or the servers have gone since the last probe.
        api.index(ListEndpoint.NODES);
        throw new NomadException("Nomad accepts the token but streams no events: its event broker is disabled"
                + " (enable_event_broker), or a proxy holds the stream back");
    }

    private static boolean answers(InputStream stream, ExecutorService threads) throws InterruptedException {
        try (WatchedBody body = new WatchedBody(stream)) {
            return threads.submit(() -> body.read() == '{').get(FIRST_LINE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            return false;
        }
    }

    private EventStream(WatchedBody body, long offset, Sequencer sequencer, ExecutorService threads, LongAdder count) {
        this.body = body;
        this.offset = offset;
        this.sequencer = sequencer;
        this.count = count;
        this.reading = threads.submit(this::read);
    }

    boolean ended() throws NomadException, InterruptedException {
        return reading.isDone() && ParallelCalls.result(reading);
    }

    /** Whether Nomad has sent nothing for this long. Time spent on what it did send, or on back-pressure, is not silence. */
    boolean silentFor(Duration time) {
        return body.waited().compareTo(time) >= 0;
    }

    private boolean read() throws NomadException, InterruptedException {
        try (OrderedPool<Delivery> pool = new OrderedPool<>("nomad-decode", this::deliver)) {
            Lines lines = new Lines(pool.drainingWhenIdle(body));
            boolean more = true;
            while (more) {
                more = readLine(lines, pool);
            }
            pool.drain();
        } catch (IOException e) {
            // A broken connection just ends the stream. If the fault persists, the reconnect reports it.
            if (e.getCause() instanceof NomadException refusal) {
                throw refusal;
            }
        } finally {
            answered.countDown();
        }
        return true;
    }

    private boolean readLine(Lines lines, OrderedPool<Delivery> pool) throws IOException, InterruptedException {
        try {
            byte[] line = lines.next();
            // What lacks a newline was cut off. Older versions end a stream with an error in plain text.
            if (line == null || lines.ended() || (line.length > 0 && line[0] != '{')) {
                return false;
            }
            pool.submit(line.length, () -> decode(line));
        } catch (BadInput tooLong) {
            pool.submit(0, () -> unreadable(tooLong.getMessage()));
        }
        return true;
    }

    private Delivery decode(byte[] line) {
        try {
            Fields fields = Frame.parse(line);
            if (!fields.present() || Frame.isHeartbeat(fields)) {
                return () -> {};
            }
            Decoded out = new Decoded(null);
            Frame frame = Frame.read(fields, offset, out);
            return () -> sequencer.received(frame, out.cause());
        } catch (BadInput e) {
            return unreadable(e.getMessage());
        } catch (RuntimeException e) {
            // Failing the job would only bring the same line back after each restart.
            return unreadable("the decoder failed on it with " + e.getClass().getSimpleName());
        }
    }

    private Delivery unreadable(String cause) {
        return () -> sequencer.unreadable(cause);
    }

    /** Synchronized with {@link #close}, so that no frame of a closed connection mixes with those of the next. */
    private synchronized void deliver(Delivery delivery) throws IOException, InterruptedException {
        if (body.closed()) {
            throw new IOException("The stream is closed");
        }
        try {
            delivery.run();
        } catch (NomadException e) {
            throw new IOException(e);
        }
        count.increment();
        accepted = true;
        answered.countDown();
    }

    @Override
    public synchronized void close() {
        body.close();
    }

    private interface Delivery {
        void run() throws NomadException, InterruptedException;
    }
}
