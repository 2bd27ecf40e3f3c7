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
 * <p>A failed delivery never fails the job. It is counted, and only the start and end of an outage are logged.
 */
final class AlertSender {
    private static final Logger LOG = LoggerFactory.getLogger(AlertSender.class);
    private static final int BATCH = 256;
    private static final long MIN_BACKOFF_MILLIS = 250;
    private static final long MAX_BACKOFF_MILLIS = 10_000;

    private final AlertmanagerApi server;
    private final PendingAlerts pending;
    private final Counter sent;
    private final Counter refused;
    private final Counter failedDeliveries;
    private final Thread thread;

    private boolean working = true;
    private long backoffMillis = MIN_BACKOFF_MILLIS;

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
            backoffMillis = MIN_BACKOFF_MILLIS;
        } else {
            Thread.sleep(backoffMillis);
            backoffMillis = Math.min(2 * backoffMillis, MAX_BACKOFF_MILLIS);
        }
    }

    /** Sends alerts and adds those to retry to {@code again}. Returns an acceptance if any part was accepted. */
    private Reply send(List<Entry> entries, List<Entry> again) throws InterruptedException {
        Reply reply = server.post(entries.stream().map(Entry::alert).toList());
        if (reply.kind() != Reply.Kind.ACCEPTED) {
            failedDeliveries.inc();
        }
        if (reply.kind() == Reply.Kind.INVALID && entries.size() > 1) {
            // One invalid alert can fail the whole request, so bisect the batch to deliver the others.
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
