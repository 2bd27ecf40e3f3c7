package dev.muster.connector.alertmanager;

import dev.muster.rules.Counts;
import java.net.URI;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;

/** Counts the alerts that one server never got, and logs them in at most one line a minute. Thread-safe. */
final class DropLog {
    private static final long PERIOD_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final Logger log;
    private final URI server;
    private final Map<String, Integer> unlogged = new TreeMap<>();
    private long nextLine = System.nanoTime();

    DropLog(Logger log, URI server) {
        this.log = log;
        this.server = server;
    }

    synchronized void add(Alert alert, String reason) {
        Counts.add(unlogged, alert.name() + " (" + reason + ")", 1);
    }

    synchronized void flushIfDue() {
        if (System.nanoTime() - nextLine >= 0) {
            flush();
        }
    }

    synchronized void flush() {
        if (!unlogged.isEmpty()) {
            log.warn(
                    "Alertmanager {} did not get these alerts: {}.",
                    server,
                    String.join(
                            ", ",
                            unlogged.entrySet().stream()
                                    .map(kind -> kind.getValue() + " " + kind.getKey())
                                    .toList()));
            unlogged.clear();
            nextLine = System.nanoTime() + PERIOD_NANOS;
        }
    }
}
