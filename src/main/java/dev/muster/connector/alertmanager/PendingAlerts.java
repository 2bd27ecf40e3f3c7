package dev.muster.connector.alertmanager;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/**
 * The alerts that wait for one server: the newest of each label set. {@linkplain Alert#urgent Urgent} ones leave first,
 * and the capacity does not apply to them. Within each kind the order is that of arrival. Thread-safe.
 */
final class PendingAlerts {
    /**
     * @param expires the wall-clock time from which delivering it is pointless
     * @param confirmed false for an alert that Muster repeats while it cannot see
     * @param queued the {@link System#nanoTime} of its arrival
     */
    record Entry(Alert alert, long expires, boolean confirmed, long queued) {
        Entry with(Alert other) {
            return new Entry(other, expires, confirmed, queued);
        }

        Entry requeued() {
            return new Entry(alert, expires, confirmed, System.nanoTime());
        }
    }

    private final Map<Map<String, String>, Entry> urgent = new LinkedHashMap<>();
    private final Map<Map<String, String>, Entry> others = new LinkedHashMap<>();
    private final int capacity;
    private final BiConsumer<Alert, String> dropped;
    private boolean inFlight;

    /** @param dropped is told each alert that is given up, and why */
    PendingAlerts(int capacity, BiConsumer<Alert, String> dropped) {
        this.capacity = capacity;
        this.dropped = dropped;
    }

    synchronized void add(Entry entry) {
        lane(entry).put(entry.alert().labels(), entry);
        trim();
        notifyAll();
    }

    /** Waits for alerts, and takes the next that have not expired, if any. Call {@link #settle} afterwards. */
    synchronized List<Entry> take(int most) throws InterruptedException {
        while (size() == 0) {
            wait();
        }
        List<Entry> batch = new ArrayList<>();
        long now = System.currentTimeMillis();
        for (Map<?, Entry> lane : List.of(urgent, others)) {
            for (Iterator<Entry> entries = lane.values().iterator();
                    entries.hasNext() && batch.size() < most;
                    entries.remove()) {
                Entry entry = entries.next();
                if (now < entry.expires()) {
                    batch.add(entry);
                } else {
                    dropped.accept(entry.alert(), "expired");
                }
            }
        }
        inFlight = true;
        return batch;
    }

    /** Ends a delivery and requeues the alerts to retry, except where a newer one with the same labels is queued. */
    synchronized void settle(List<Entry> again) {
        again.forEach(entry -> lane(entry).putIfAbsent(entry.alert().labels(), entry.requeued()));
        trim();
        inFlight = false;
        notifyAll();
    }

    /** Waits until the queue is empty and no request is in flight, or the timeout has passed. */
    synchronized void awaitIdle(Duration timeout) throws InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        while ((inFlight || size() > 0) && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
    }

    synchronized void dropAll(String reason) {
        for (Map<?, Entry> lane : List.of(urgent, others)) {
            lane.values().forEach(entry -> dropped.accept(entry.alert(), reason));
            lane.clear();
        }
    }

    synchronized int size() {
        return urgent.size() + others.size();
    }

    private Map<Map<String, String>, Entry> lane(Entry entry) {
        return entry.alert().urgent() ? urgent : others;
    }

    private void trim() {
        for (Iterator<Entry> oldest = others.values().iterator(); others.size() > capacity; oldest.remove()) {
            dropped.accept(oldest.next().alert(), "queue full");
        }
    }
}
