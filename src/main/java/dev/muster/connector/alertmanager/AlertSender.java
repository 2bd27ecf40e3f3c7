package dev.muster.connector.alertmanager;

import dev.muster.config.AlertSettings;
import dev.muster.connector.alertmanager.PendingAlerts.Entry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.ThreadSafeSimpleCounter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Delivers alerts to one server, on a thread of its own and one request at a time, which keeps each label set in order.
 *
 * <p>A failed delivery never fails the job. It is counted, and only the start and end of an outage are logged,
 * besides the alerts that are given up.
 */
final class AlertSender {
    private static final Logger LOG = LoggerFactory.getLogger(AlertSender.class);
    private static final int BATCH = 256;
    private static final long MIN_BACKOFF_MILLIS = 250;
    private static final long MAX_BACKOFF_MILLIS = 10_000;

    private final AlertmanagerApi server;
    private final @Nullable String replica;
    private final @Nullable Replication replication;
    private final DropLog drops;
    private final PendingAlerts pending;
    private final Counter sent;
    private final Counter refused;
    private final Counter failedDeliveries;
    private final Thread thread;

    private boolean working = true;
    private boolean listing = true;
    private long backoffMillis = MIN_BACKOFF_MILLIS;

    AlertSender(AlertmanagerApi server, AlertSettings settings, int capacity, MetricGroup metrics) {
        this.server = server;
        replica = settings.replica();
        replication = replica == null ? null : new Replication(server, settings);
        drops = new DropLog(LOG, server.url());
        Counter dropped = metrics.counter("alertsDropped", new ThreadSafeSimpleCounter());
        pending = new PendingAlerts(capacity, (alert, reason) -> {
            dropped.inc();
            drops.add(alert, reason);
        });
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

    void post(Alert alert, long expires, boolean confirmed) {
        pending.add(new Entry(alert.from(replica), expires, confirmed, System.nanoTime()));
    }

    void awaitIdle(Duration timeout) throws InterruptedException {
        pending.awaitIdle(timeout);
    }

    void stop() {
        thread.interrupt();
        pending.dropAll("Muster stopped");
        drops.flush();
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
        List<Entry> toSend = replication == null ? batch : replication.reconcile(batch);
        if (!toSend.isEmpty()) {
            List<Entry> invalid = new ArrayList<>();
            Reply reply = send(toSend, again, invalid);
            report(reply);
            if (reply.kind() == Reply.Kind.ACCEPTED) {
                invalid.forEach(entry -> drops.add(entry.alert(), "refused"));
                reportListing(replication == null ? null : replication.failure());
            }
        }
        drops.flushIfDue();
        // Retry the originals: by then the server may hold other alerts.
        pending.settle(replication == null || again.isEmpty() ? again : batch);
        if (again.isEmpty()) {
            backoffMillis = MIN_BACKOFF_MILLIS;
        } else {
            Thread.sleep(backoffMillis);
            backoffMillis = Math.min(2 * backoffMillis, MAX_BACKOFF_MILLIS);
        }
    }

    /** Sends alerts and sorts out those that did not arrive. Returns an acceptance if any part was accepted. */
    private Reply send(List<Entry> entries, List<Entry> again, List<Entry> invalid) throws InterruptedException {
        Reply reply = server.post(entries.stream().map(Entry::alert).toList());
        if (reply.kind() != Reply.Kind.ACCEPTED) {
            failedDeliveries.inc();
        }
        if (reply.kind() == Reply.Kind.INVALID && entries.size() > 1) {
            // One invalid alert can fail the whole request, so bisect the batch to deliver the others.
            int half = entries.size() / 2;
            Reply first = send(entries.subList(0, half), again, invalid);
            Reply second = send(entries.subList(half, entries.size()), again, invalid);
            return first.kind() == Reply.Kind.ACCEPTED ? first : second;
        }
        switch (reply.kind()) {
            case ACCEPTED -> sent.inc(entries.size());
            case UNAVAILABLE -> again.addAll(entries);
            case INVALID, REFUSED -> {
                refused.inc(entries.size());
                invalid.addAll(entries);
            }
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

    private void reportListing(@Nullable String failure) {
        if (failure != null && listing) {
            LOG.warn("Alertmanager {} does not list its alerts: {}. Replicas may page twice.", server.url(), failure);
        }
        listing = failure == null;
    }
}
