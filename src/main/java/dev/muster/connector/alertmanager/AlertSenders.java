package dev.muster.connector.alertmanager;

import dev.muster.config.AlertSettings;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.metrics.MetricGroup;

/** Gives every alert to one {@link AlertSender} for each server, so that no server waits for another. */
record AlertSenders(List<AlertSender> all) implements AlertQueue {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** The tickets that may wait per server, some tens of megabytes. An evicted one comes again at its next renewal. */
    private static final int CAPACITY = 50_000;

    static AlertSenders start(AlertSettings settings, MetricGroup metrics) {
        List<AlertSender> all = new ArrayList<>();
        for (URI url : settings.urls()) {
            MetricGroup own = metrics.addGroup("alertmanager", url.toString());
            all.add(new AlertSender(new AlertmanagerApi(url, settings, TIMEOUT), settings, CAPACITY, own));
        }
        all.forEach(AlertSender::start);
        return new AlertSenders(all);
    }

    @Override
    public void post(Alert alert, long expires) {
        all.forEach(sender -> sender.post(alert, expires, true));
    }

    @Override
    public void extend(Alert alert, long expires) {
        all.forEach(sender -> sender.post(alert, expires, false));
    }

    @Override
    public void close(Duration timeout) throws InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        try {
            for (AlertSender sender : all) {
                sender.awaitIdle(Duration.ofNanos(deadline - System.nanoTime()));
            }
        } finally {
            all.forEach(AlertSender::stop);
        }
    }
}
