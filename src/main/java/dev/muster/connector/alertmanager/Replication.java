package dev.muster.connector.alertmanager;

import dev.muster.config.AlertSettings;
import dev.muster.connector.alertmanager.PendingAlerts.Entry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a server's alerts for the {@link Reconciler}. Replicas share nothing else. If the server does not list them,
 * each replica sends as if it were alone, which loses no page.
 */
final class Replication {
    private final AlertmanagerApi server;
    private final Reconciler reconciler;

    private long listedAt = System.nanoTime();
    private @Nullable Reply listing;

    Replication(AlertmanagerApi server, AlertSettings settings) {
        this.server = server;
        this.reconciler = new Reconciler(settings);
    }

    /** What to send in place of this batch. */
    List<Entry> reconcile(List<Entry> batch) throws InterruptedException {
        List<Entry> toSend = new ArrayList<>();
        for (Entry entry : batch) {
            if (!entry.alert().aboutMuster() && listSince(entry.queued())) {
                toSend.addAll(reconciler.reconcile(entry, Instant.now()));
            } else {
                toSend.add(entry);
            }
        }
        return toSend;
    }

    /** Why the last listing failed; null if it did not. */
    @Nullable
    String failure() {
        return listing == null || listing.kind() == Reply.Kind.ACCEPTED ? null : listing.reason();
    }

    /** One listing serves all that was queued before it, so a renewal of thousands needs only a few. */
    private boolean listSince(long nanos) throws InterruptedException {
        if (listing == null || listedAt - nanos < 0) {
            listedAt = System.nanoTime();
            listing = server.list(reconciler::observe);
        }
        return failure() == null;
    }
}
