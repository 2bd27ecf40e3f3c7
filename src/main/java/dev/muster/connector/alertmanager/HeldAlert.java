package dev.muster.connector.alertmanager;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.NavigableMap;

/**
 * A firing alert as Alertmanager lists it.
 *
 * @param updatedAt when anyone last sent it
 */
record HeldAlert(NavigableMap<String, String> labels, Instant startsAt, Instant updatedAt) {
    HeldAlert {
        requireNonNull(labels);
        requireNonNull(startsAt);
        requireNonNull(updatedAt);
    }
}
