package dev.muster.connector.alertmanager;

import dev.muster.config.AlertSettings;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.metrics.MetricGroup;

/** Gives every alert to a {@link Courier} for each server, so that no server waits for another. */
record Couriers(List<Courier> all) implements Mailbox {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** Per server; some tens of megabytes. An alert that is pushed out comes again with its next renewal. */
    private static final int CAPACITY = 50_000;

    static Couriers start(AlertSettings settings, MetricGroup metrics) {
        List<Courier> all = new ArrayList<>();
        for (URI url : settings.urls()) {
            MetricGroup own = metrics.addGroup("alertmanager", url.toString());
            all.add(new Courier(new AlertmanagerApi(url, settings, TIMEOUT), CAPACITY, own));
        }
        all.forEach(Courier::start);
        return new Couriers(all);
    }

    @Override
    public void post(Alert alert, long expires) {
        all.forEach(courier -> courier.post(alert, expires));
    }

    @Override
    public void close(Duration patience) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        try {
            for (Courier courier : all) {
                courier.awaitIdle(Duration.ofNanos(deadline - System.nanoTime()));
            }
        } finally {
            all.forEach(Courier::stop);
        }
    }
}
