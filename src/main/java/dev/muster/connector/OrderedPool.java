package dev.muster.connector;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;

/**
 * Decodes the parts of one ordered stream on this machine's cores, and hands the results back in the order of the
 * parts, on the one thread that submits them.
 *
 * <p>A parallel operator would not do: what follows needs the results in order, and a checkpoint between the two would
 * have to store input, with whatever secrets it holds.
 */
public final class OrderedPool<T> implements AutoCloseable {
    /**
     * Half the cores, since decoding is less than half of the job. More threads only share the counters with which a cold
     * JVM profiles their code, which slows each. The single thread that reads the stream cannot keep more than 8 busy.
     */
    private static final int THREADS = Math.min(8, (Runtime.getRuntime().availableProcessors() + 1) / 2);

    private static final int MAX_PENDING = 4 * THREADS;

    /** Decoding takes many times a part's size in memory. */
    private static final int MAX_PENDING_BYTES = 4 << 20;

    /** Receives the results in order. It may block, which applies backpressure. */
    public interface Receiver<T> {
        void take(T result) throws IOException, InterruptedException;
    }

    private record Part<T>(int size, Future<T> result) {}

    private final ExecutorService threads;
    private final Receiver<T> receiver;
    private final Deque<Part<T>> pending = new ArrayDeque<>();
    private long pendingBytes;

    public OrderedPool(String name, Receiver<T> receiver) {
        this.threads = Executors.newFixedThreadPool(THREADS, new ExecutorThreadFactory(name));
        this.receiver = receiver;
    }

    /** Queues a part for decoding and passes on the finished results. Blocks while too much is pending. */
    public void submit(int size, Callable<T> decode) throws IOException, InterruptedException {
        pending.add(new Part<>(size, threads.submit(decode)));
        pendingBytes += size;
        while (!pending.isEmpty()
                && (pending.size() > MAX_PENDING
                        || pendingBytes > MAX_PENDING_BYTES
                        || pending.element().result().isDone())) {
            takeOldest();
        }
    }

    /** Waits for all pending parts and passes on their results. */
    public void drain() throws IOException, InterruptedException {
        while (!pending.isEmpty()) {
            takeOldest();
        }
    }

    /** Wraps a stream to drain the pool before a read that could block, since more input may be hours away. */
    public InputStream drainingWhenIdle(InputStream stream) {
        return new ProxyInputStream(stream) {
            @Override
            protected void beforeRead(int length) throws IOException {
                try {
                    if (!pending.isEmpty() && in.available() == 0) {
                        drain();
                    }
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    throw new InterruptedIOException();
                }
            }
        };
    }

    private void takeOldest() throws IOException, InterruptedException {
        Part<T> oldest = pending.remove();
        pendingBytes -= oldest.size();
        try {
            receiver.take(oldest.result().get());
        } catch (ExecutionException e) {
            ExceptionUtils.rethrow(e.getCause());
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
