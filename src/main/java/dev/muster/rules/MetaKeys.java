package dev.muster.rules;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The keys of a job's meta that the settings name. Any other may hold a secret, and is dropped before a job is stored.
 * So a key that is added later reaches a job only with its next update, which for a live Nomad is the listing at the start.
 *
 * @param labels by the name of a label, the key that fills it
 * @param annotations the same for annotations
 * @param matched those that overrides match on
 */
public record MetaKeys(Map<String, String> labels, Map<String, String> annotations, Set<String> matched)
        implements Serializable {
    public static final MetaKeys NONE = new MetaKeys(Map.of(), Map.of(), Set.of());

    /** The part of a job's meta that may be stored. */
    public Map<String, String> retain(Map<String, String> meta) {
        if (meta.isEmpty()) {
            return meta;
        }
        Map<String, String> named = new HashMap<>(meta);
        named.keySet().removeIf(key -> !names(key));
        return named;
    }

    public Set<String> all() {
        Set<String> all = new TreeSet<>(matched);
        all.addAll(labels.values());
        all.addAll(annotations.values());
        return all;
    }

    private boolean names(String key) {
        return labels.containsValue(key) || annotations.containsValue(key) || matched.contains(key);
    }

    /** The override's labels, overwritten by those from the job's meta. */
    public Map<String, String> labelsOf(Map<String, String> meta, Map<String, String> ofOverride) {
        return copy(labels, meta, ofOverride);
    }

    Map<String, String> annotationsOf(Map<String, String> meta) {
        return copy(annotations, meta, Map.of());
    }

    private static Map<String, String> copy(
            Map<String, String> keys, Map<String, String> meta, Map<String, String> defaults) {
        Map<String, String> values = new HashMap<>(defaults);
        keys.forEach((name, key) -> {
            String value = meta.get(key);
            if (value != null) {
                values.put(name, value);
            }
        });
        return values;
    }
}
