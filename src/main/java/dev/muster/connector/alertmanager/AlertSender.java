package dev.muster.connector.alertmanager;

import dev.muster.connector.alertmanager.PendingAlerts.Entry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.ThreadSafeSimpleCounter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Delivers alerts to one server, on a thread of its own and one request at a time, which keeps each label set in order.
 *
 * <p>No failure reaches the job. Each is counted, and a change between working and not working is logged.
 */
final class AlertSender {
    private static final Logger LOG = LoggerFactory.getLogger(AlertSender.class);
    private static final int BATCH = 256;
    private static final long FIRST_PAUSE_MILLIS = 250;
    private static final long LONGEST_PAUSE_MILLIS = 10_000;

    private final AlertmanagerApi server;
    private final PendingAlerts pending;
    private final Counter sent;
    private final Counter refused;
    private final Counter failedDeliveries;
    private final Thread thread;

    private boolean working = true;
    private long pauseMillis = FIRST_PAUSE_MILLIS;

    AlertSender(AlertmanagerApi server, int capacity, MetricGroup metrics) {
        this.server = server;
        pending = new PendingAlerts(capacity, metrics.counter("alertsDropped", new ThreadSafeSimpleCounter()));
        sent = metrics.counter("alertsSent", new ThreadSafeSimpleCounter());
        refused = metrics.counter("alertsRefused", new ThreadSafeSimpleCounter());
        failedDeliveries = metrics.counter("failedDeliveries", new ThreadSafeSimpleCounter());
        metrics.gauge("alertsQueued", pending::size);
        thread = new Thread(this::run, "Alerts to " + server.url());
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    void post(Alert alert, long expires) {
        pending.add(new Entry(alert, expires));
    }

    void awaitIdle(Duration timeout) throws InterruptedException {
        pending.awaitIdle(timeout);
    }

    void stop() {
        thread.interrupt();
    }

    private void run() {
        try {
            while (!Thread.currentThread().isInterrupted()) {
                deliver(pending.take(BATCH));
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    private void deliver(List<Entry> batch) throws InterruptedException {
        List<Entry> again = new ArrayList<>();
        report(send(batch, again));
        pending.settle(again);
        if (again.isEmpty()) {
            pauseMillis = FIRST_PAUSE_MILLIS;
        } else {
            Thread.sleep(pauseMillis);
            pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
        }
    }

    /** Sends alerts, adds those to try later to {@code again}, and returns the best reply that any of them got. */
    private Reply send(List<Entry> entries, List<Entry> again) throws InterruptedException {
        Reply reply = server.post(entries.stream().map(Entry::alert).toList());
        if (reply.kind() != Reply.Kind.ACCEPTED) {
            failedDeliveries.inc();
        }
        if (reply.kind() == Reply.Kind.INVALID && entries.size() > 1) {
            // One bad alert can spoil a whole request. Halving finds it, and delivers the others.
            int half = entries.size() / 2;
            Reply first = send(entries.subList(0, half), again);
            Reply second = send(entries.subList(half, entries.size()), again);
            return first.kind() == Reply.Kind.ACCEPTED ? first : second;
        }
        switch (reply.kind()) {
            case ACCEPTED -> sent.inc(entries.size());
            case UNAVAILABLE -> again.addAll(entries);
            case INVALID, REFUSED -> refused.inc(entries.size());
        }
        return reply;
    }

    private void report(Reply reply) {
        boolean accepted = reply.kind() == Reply.Kind.ACCEPTED;
        if (accepted && !working) {
            LOG.warn("Alertmanager {} takes alerts again.", server.url());
        } else if (!accepted && working) {
            LOG.warn("Alertmanager {} takes no alerts: {}. Muster keeps trying.", server.url(), reply.reason());
        }
        working = accepted;
    }
}
