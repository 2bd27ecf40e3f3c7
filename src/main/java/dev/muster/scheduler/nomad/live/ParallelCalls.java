package dev.muster.scheduler.nomad.live;

import dev.muster.input.BadInput;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Makes many calls to Nomad, a few at a time. */
final class ParallelCalls {
    private static final int MAX_CONCURRENT = 4;

    private ParallelCalls() {}

    interface Call<K, V> {
        @Nullable
        V make(K key) throws NomadException, InterruptedException;
    }

    interface Handler<K, V> {
        void handle(K key, V value) throws InterruptedException;
    }

    /** Calls for each key, and hands the answers that are not null to {@code taker}, in order and on this thread. */
    static <K, V> void fetch(ExecutorService threads, Collection<K> keys, Call<K, V> call, Handler<K, V> handler)
            throws NomadException, InterruptedException {
        Deque<Map.Entry<K, Future<Optional<V>>>> running = new ArrayDeque<>();
        Iterator<K> waiting = keys.iterator();
        try {
            while (waiting.hasNext() || !running.isEmpty()) {
                while (waiting.hasNext() && running.size() < MAX_CONCURRENT) {
                    K key = waiting.next();
                    running.add(Map.entry(key, threads.submit(() -> Optional.ofNullable(call.make(key)))));
                }
                Optional<V> answer = result(running.element().getValue());
                K key = running.remove().getKey();
                if (answer.isPresent()) {
                    handler.handle(key, answer.get());
                }
            }
        } finally {
            running.forEach(entry -> entry.getValue().cancel(true));
        }
    }

    /** Waits for a task, and fails as it did. */
    static <V> V result(Future<V> task) throws NomadException, InterruptedException {
        try {
            return task.get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof NomadException failure) {
                throw failure;
            }
            if (e.getCause() instanceof BadInput bad) {
                throw bad;
            }
            throw new IllegalStateException(e);
        }
    }
}
