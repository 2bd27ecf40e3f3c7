package dev.muster.connector.alertmanager;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.flink.metrics.Counter;

/** The alerts that wait for one server: the newest of each label set, in the order of their arrival. Thread-safe. */
final class PendingAlerts {
    /** An alert, and the wall-clock time from which delivering it is pointless. */
    record Entry(Alert alert, long expires) {}

    private final Map<Map<String, String>, Entry> waiting = new LinkedHashMap<>();
    private final int capacity;
    private final Counter dropped;
    private boolean inFlight;

    PendingAlerts(int capacity, Counter dropped) {
        this.capacity = capacity;
        this.dropped = dropped;
    }

    synchronized void add(Entry entry) {
        waiting.put(entry.alert().labels(), entry);
        trim();
        notifyAll();
    }

    /** Waits for alerts that have not expired, and takes the oldest. Call {@link #settle} afterwards. */
    synchronized List<Entry> take(int most) throws InterruptedException {
        List<Entry> batch = new ArrayList<>();
        while (batch.isEmpty()) {
            while (waiting.isEmpty()) {
                notifyAll();
                wait();
            }
            long now = System.currentTimeMillis();
            for (Iterator<Entry> entries = waiting.values().iterator();
                    entries.hasNext() && batch.size() < most;
                    entries.remove()) {
                Entry entry = entries.next();
                if (now < entry.expires()) {
                    batch.add(entry);
                } else {
                    dropped.inc();
                }
            }
        }
        inFlight = true;
        return batch;
    }

    /** Ends a delivery and requeues the alerts to retry, except where a newer one with the same labels is queued. */
    synchronized void settle(List<Entry> again) {
        again.forEach(entry -> waiting.putIfAbsent(entry.alert().labels(), entry));
        trim();
        inFlight = false;
        notifyAll();
    }

    /** Waits until the queue is empty and no request is in flight, or the timeout has passed. */
    synchronized void awaitIdle(Duration timeout) throws InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        while ((inFlight || !waiting.isEmpty()) && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
    }

    synchronized int size() {
        return waiting.size();
    }

    private void trim() {
        while (waiting.size() > capacity) {
            waiting.remove(waiting.keySet().iterator().next());
            dropped.inc();
        }
    }
}
