package dev.muster.connector.alertmanager;

import static java.util.Objects.requireNonNullElse;

import dev.muster.config.AlertSettings;
import java.net.URI;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Sends {@code MusterWatchdog}, which stops when the job is dead or stuck, and {@code MusterAlertsWithheld}.
 */
final class OwnAlerts {

    /** A job in a restart loop must not pass for alive, so each start has to complete a checkpoint or last this long. */
    private static final long MIN_UPTIME_MILLIS = 300_000;

    /** A dead man's switch notices that Muster has died only when the watchdog's lease ends, so that lease is short. */
    private static final int RENEWALS_PER_LEASE = 3;

    private final String cluster;
    private final @Nullable URI page;
    private final long renewMillis;
    private final long leaseMillis;
    private final AlertQueue alertQueue;

    private @Nullable Long started;
    private @Nullable Alert withheld;
    private boolean checkpointed;
    private long nextWatchdog;
    private long nextWithheld;

    OwnAlerts(String cluster, AlertSettings settings, AlertQueue alertQueue) {
        this.cluster = cluster;
        this.page = settings.pageUrl();
        this.renewMillis = settings.renew().toMillis();
        this.leaseMillis = Math.min(settings.lease().toMillis(), RENEWALS_PER_LEASE * renewMillis);
        this.alertQueue = alertQueue;
    }

    void checkpointCompleted() {
        checkpointed = true;
    }

    /** Call it once a second. */
    void update(AlertGate gate, long now) {
        long start = requireNonNullElse(started, now);
        started = start;
        long nextRenewal = (now / renewMillis + 1) * renewMillis;
        long leaseEnd = now + leaseMillis;

        boolean stable = checkpointed || now - start >= MIN_UPTIME_MILLIS;
        if (stable && gate.isFed(now) && now >= nextWatchdog) {
            nextWatchdog = nextRenewal;
            String alive = "Muster is running. This alert always fires: its absence is the alarm,"
                    + " so route it to a dead man's switch of its own.";
            post(Alert.own("MusterWatchdog", "none", cluster, alive, start, leaseEnd), leaseEnd);
        }

        String why = gate.overdue(now);
        if (why != null && (withheld == null || now >= nextWithheld)) {
            nextWithheld = nextRenewal;
            long since = withheld == null ? now : withheld.startsAt().toEpochMilli();
            withheld = Alert.own("MusterAlertsWithheld", "warning", cluster, why, since, leaseEnd);
            post(withheld, leaseEnd);
        } else if (why == null && withheld != null) {
            Instant end = Instant.ofEpochMilli(now);
            post(new Alert(withheld.labels(), withheld.annotations(), withheld.startsAt(), end, null), leaseEnd);
            withheld = null;
        }
    }

    private void post(Alert alert, long expires) {
        alertQueue.post(alert.linkedTo(page), expires);
    }
}
