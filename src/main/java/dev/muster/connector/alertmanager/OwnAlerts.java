package dev.muster.connector.alertmanager;

import static java.util.Objects.requireNonNullElse;

import dev.muster.config.AlertSettings;
import dev.muster.rules.SummaryText;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * Sends {@code MusterWatchdog} and {@code MusterAlertsWithheld}. The {@code sources} rows drive them, not a timer, so
 * the watchdog also stops when the job is stuck.
 */
final class OwnAlerts {
    private static final long WITHHELD_MILLIS = 300_000;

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
    private @Nullable Long withheldSince;
    private boolean checkpointed;
    private long nextRenewal;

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

    void update(CatchUpGate gate, long now) {
        long start = requireNonNullElse(started, now);
        started = start;
        boolean stable = checkpointed || now - start >= MIN_UPTIME_MILLIS;
        boolean withheld = gate.closedMillis() >= WITHHELD_MILLIS;
        boolean due = now >= nextRenewal || withheld != (withheldSince != null);
        if (!stable || !due) {
            return;
        }
        nextRenewal = (now / renewMillis + 1) * renewMillis;
        long leaseEnd = now + leaseMillis;
        String alive = "Muster is running. This alert always fires: its absence is the alarm.";
        alertQueue.post(
                Alert.own("MusterWatchdog", "none", cluster, alive, start, leaseEnd)
                        .linkedTo(page),
                leaseEnd);

        if (withheld || withheldSince != null) {
            long since = requireNonNullElse(withheldSince, now);
            String summary = "Muster was still catching up at %s, and sends no new alert until it has caught up."
                    .formatted(SummaryText.time(since));
            alertQueue.post(
                    Alert.own("MusterAlertsWithheld", "warning", cluster, summary, since, withheld ? leaseEnd : now)
                            .linkedTo(page),
                    leaseEnd);
            withheldSince = withheld ? since : null;
        }
    }
}
