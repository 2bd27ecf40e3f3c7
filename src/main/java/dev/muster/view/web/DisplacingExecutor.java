package dev.muster.view.web;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * A thread pool that interrupts its oldest request when it is full, which closes that request's connection.
 *
 * <p>The JDK's server reads a request on the thread that will answer it, so each stalled client holds a thread. Its own
 * limit, {@code jdk.httpserver.maxConnections}, refuses the newest connection instead, and stalled clients would then keep
 * Prometheus out.
 */
final class DisplacingExecutor implements Executor, AutoCloseable {
    static final int MAX_REQUESTS = 100;

    private final ThreadPoolExecutor threads = new ThreadPoolExecutor(
            MAX_REQUESTS,
            MAX_REQUESTS,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(),
            DisplacingExecutor::newThread);

    /** Oldest first. Only the server's dispatcher thread uses it. */
    private final Deque<Future<?>> requests = new ArrayDeque<>();

    DisplacingExecutor() {
        threads.allowCoreThreadTimeOut(true);
    }

    private static Thread newThread(Runnable worker) {
        Thread thread = new Thread(worker, "web-request");
        thread.setDaemon(true);
        return thread;
    }

    @Override
    public void execute(Runnable exchange) {
        requests.removeIf(Future::isDone);
        if (requests.size() == MAX_REQUESTS) {
            requests.remove().cancel(true);
        }
        requests.add(threads.submit(exchange));
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
