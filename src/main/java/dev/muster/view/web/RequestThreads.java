package dev.muster.view.web;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Gives each request a thread, and limits their number and their life.
 *
 * <p>The JDK's server reads a request on the thread that will answer it, and waits for ever for a client that stalls. A
 * fixed pool would let a few such clients keep Prometheus out, so here a new request displaces the oldest. Interrupting
 * a thread closes its connection.
 */
final class RequestThreads implements Executor {
    static final int MOST = 100;

    /** How many times as long as for its request a client has for taking the answer. */
    private static final int ANSWER_FACTOR = 6;

    private final Duration patience;
    private final Semaphore free = new Semaphore(MOST);

    // Both in order of arrival.
    private final Set<Thread> receiving = new LinkedHashSet<>();
    private final Set<Thread> answering = new LinkedHashSet<>();

    /** A client has {@code patience} to send its request. */
    RequestThreads(Duration patience) {
        this.patience = patience;
    }

    @Override
    public void execute(Runnable exchange) {
        if (!free.tryAcquire()) {
            interruptOldest();
            free.acquireUninterruptibly();
        }
        Thread thread = new Thread(
                () -> {
                    try {
                        exchange.run();
                    } finally {
                        ended(Thread.currentThread());
                    }
                },
                "web-request");
        thread.setDaemon(true);
        start(thread);
    }

    /** Notes that the current thread has its request's headers. */
    synchronized void received() {
        receiving.remove(Thread.currentThread());
        answering.add(Thread.currentThread());
        limit(Thread.currentThread(), answering, patience.multipliedBy(ANSWER_FACTOR));
    }

    private synchronized void start(Thread thread) {
        receiving.add(thread);
        thread.start();
        limit(thread, receiving, patience);
    }

    private void limit(Thread thread, Set<Thread> phase, Duration time) {
        CompletableFuture.delayedExecutor(time.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                .execute(() -> interruptIfIn(phase, thread));
    }

    private synchronized void interruptIfIn(Set<Thread> phase, Thread thread) {
        if (phase.contains(thread)) {
            thread.interrupt();
        }
    }

    private synchronized void interruptOldest() {
        (receiving.size() >= answering.size() ? receiving : answering)
                .stream().findFirst().ifPresent(Thread::interrupt);
    }

    private synchronized void ended(Thread thread) {
        receiving.remove(thread);
        answering.remove(thread);
        free.release();
    }
}
