package dev.muster.connector.alertmanager;

import static java.util.Objects.requireNonNullElse;

import dev.muster.config.AlertSettings;
import org.jspecify.annotations.Nullable;

/**
 * The two alerts about Muster itself. The {@code sources} rows drive them, not a timer, so a job that is stuck stops its
 * watchdog just as a dead one does.
 */
final class OwnAlerts {
    static final long WITHHELD_MILLIS = 300_000;

    /** A dead man's switch hears of Muster's death only when the watchdog's lease ends, so that is a short one. */
    private static final int RENEWALS_PER_LEASE = 3;

    private final String cluster;
    private final long renewMillis;
    private final long leaseMillis;
    private final Mailbox mailbox;

    private @Nullable Long started;
    private @Nullable Long withheldSince;
    private long nextRenewal;

    OwnAlerts(String cluster, AlertSettings settings, Mailbox mailbox) {
        this.cluster = cluster;
        this.renewMillis = settings.renew().toMillis();
        this.leaseMillis = Math.min(settings.lease().toMillis(), RENEWALS_PER_LEASE * renewMillis);
        this.mailbox = mailbox;
    }

    void update(Gate gate, long now) {
        boolean withheld = gate.closedMillis() >= WITHHELD_MILLIS;
        if (now < nextRenewal && withheld == (withheldSince != null)) {
            return;
        }
        nextRenewal = (now / renewMillis + 1) * renewMillis;
        long leaseEnd = now + leaseMillis;
        started = requireNonNullElse(started, now);
        String alive = "Muster is running. This alert always fires: its absence is the alarm.";
        mailbox.post(Alert.own("MusterWatchdog", "none", cluster, alive, started, leaseEnd), leaseEnd);

        if (withheld || withheldSince != null) {
            long since = requireNonNullElse(withheldSince, now);
            String summary = "Muster has been catching up for more than 5m, and sends no new alert until it has.";
            mailbox.post(
                    Alert.own("MusterAlertsWithheld", "warning", cluster, summary, since, withheld ? leaseEnd : now),
                    leaseEnd);
            withheldSince = withheld ? since : null;
        }
    }
}
