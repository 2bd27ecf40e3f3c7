package dev.muster.connector.alertmanager;

import dev.muster.config.AlertSettings;
import dev.muster.connector.alertmanager.PendingAlerts.Entry;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Fits one replica's alerts to those that a server holds, so that replicas which disagree neither page twice nor undo
 * each other. An alert fires for as long as any replica that can see renews it.
 *
 * <ul>
 *   <li>A firing alert takes the labels that the server already has for its subject. A replica that began to watch
 *       later may have found another cause or owner.
 *   <li>A resolution waits until nobody renews the alert any more, and never ends one that began later.
 *   <li>A replica that cannot see extends what nobody renews, and never brings back what has ended.
 * </ul>
 *
 * <p>What waits is not kept: the {@link Lease} repeats it at each renewal.
 */
final class Reconciler {
    /** The labels that say what an alert is about and how it is treated. The others only describe it. */
    private static final Set<String> IDENTITY =
            Set.of("alertname", "severity", "cluster", "namespace", "job", "group", "node", "device");

    private final Duration resolveAfter;
    private final Duration extendAfter;

    private Map<Map<String, String>, List<HeldAlert>> byIdentity = Map.of();

    /** The held label sets of episodes that this replica has seen end. Its next episode must not take them. */
    private final Set<Map<String, String>> ended = new HashSet<>();

    /** By identity, the labels last sent for each firing alert. A server forgets them when it restarts. */
    private final Map<Map<String, String>, NavigableMap<String, String>> agreed = new HashMap<>();

    Reconciler(AlertSettings settings) {
        // Replicas renew at about the same instant, so both limits lie halfway between two renewals.
        resolveAfter = settings.renew().multipliedBy(3).dividedBy(2);
        // Late enough that a replica which sees can resolve first, unless the lease would end before that.
        extendAfter = Duration.ofMillis(Math.min(
                resolveAfter.plus(settings.renew()).toMillis(),
                settings.lease().minus(resolveAfter).toMillis()));
    }

    /** Takes note of what the server holds now. */
    void observe(List<HeldAlert> held) {
        byIdentity = held.stream().collect(Collectors.groupingBy(alert -> identity(alert.labels())));
        ended.retainAll(held.stream().map(HeldAlert::labels).collect(Collectors.toSet()));
    }

    /** What to send in place of this entry, which may be nothing. */
    List<Entry> reconcile(Entry entry, Instant now) {
        Alert alert = entry.alert();
        Map<String, String> identity = identity(alert.labels());
        List<HeldAlert> held = byIdentity.getOrDefault(identity, List.of());
        if (!alert.endsAt().isAfter(now)) {
            agreed.remove(identity);
            List<HeldAlert> over = held.stream()
                    .filter(each -> !each.startsAt().isAfter(alert.endsAt()))
                    .toList();
            over.forEach(each -> ended.add(each.labels()));
            return relabel(entry, over, now.minus(resolveAfter));
        }
        ended.remove(alert.labels());
        List<HeldAlert> same =
                held.stream().filter(each -> !ended.contains(each.labels())).toList();
        if (!entry.confirmed()) {
            return relabel(entry, same, now.minus(extendAfter));
        }
        if (same.isEmpty()) {
            return List.of(entry.with(alert.withLabels(agreed.getOrDefault(identity, alert.labels()))));
        }
        agreed.put(identity, same.get(0).labels());
        return relabel(entry, same, Instant.MAX);
    }

    /** The entry under the labels of each of these alerts that nobody has sent since the given time. */
    private static List<Entry> relabel(Entry entry, List<HeldAlert> held, Instant notSentSince) {
        return held.stream()
                .filter(each -> each.updatedAt().isBefore(notSentSince))
                .map(each -> entry.with(entry.alert().withLabels(each.labels())))
                .toList();
    }

    private static Map<String, String> identity(Map<String, String> labels) {
        Map<String, String> identity = new HashMap<>(labels);
        // A parent's overflows differ only in their owners' labels.
        if (!labels.containsKey(ChildAlertLimit.OVERFLOW)) {
            identity.keySet().retainAll(IDENTITY);
        }
        return identity;
    }
}
