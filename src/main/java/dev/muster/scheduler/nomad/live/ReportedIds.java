package dev.muster.scheduler.nomad.live;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The jobs or the nodes that the source has reported. Nomad removes some without an event. */
final class ReportedIds<K> {
    private final Map<K, Long> versions = new HashMap<>();

    void reported(K id, long version, boolean removed) {
        if (removed) {
            versions.computeIfPresent(id, (key, known) -> known > version ? known : null);
        } else {
            versions.merge(id, version, Math::max);
        }
    }

    boolean hasNewer(K id, long version) {
        return versions.getOrDefault(id, 0L) > version;
    }

    /** Those that a complete list lacks, unless the stream has reported them since the list began. */
    List<K> missingFrom(Set<K> listed, long version) {
        return versions.entrySet().stream()
                .filter(known -> known.getValue() <= version && !listed.contains(known.getKey()))
                .map(Map.Entry::getKey)
                .toList();
    }

    List<K> ids() {
        return List.copyOf(versions.keySet());
    }
}
