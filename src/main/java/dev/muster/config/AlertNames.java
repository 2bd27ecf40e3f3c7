package dev.muster.config;

import dev.muster.rules.MetaKeys;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Reads the labels and annotations that settings add to alerts. Alertmanager refuses an alert with a bad name. */
final class AlertNames {
    private static final Pattern NAME = Pattern.compile("(?!__)[a-zA-Z_]\\w*");
    private static final Pattern NOT_IN_A_NAME = Pattern.compile("\\W");

    private static final Set<String> OWN_LABELS = Set.of(
            "alertname", "severity", "cluster", "namespace", "job", "group", "node", "nodeName", "device", "overflow");

    /** The shipped Alertmanager routes match on these, so job meta may not set them. An override may. */
    private static final Set<String> ROUTING_LABELS = Set.of("cause", "rule", "job_name", "node_name");

    private static final Set<String> OWN_ANNOTATIONS = Set.of(
            "summary",
            "since",
            "downSince",
            "desired",
            "available",
            "unavailable",
            "maxUnavailable",
            "causes",
            "jobs",
            "nodes");

    private AlertNames() {}

    /** The {@code labels} of an override. */
    static Map<String, String> labels(Section labels) {
        labels.entries().forEach((name, value) -> {
            if (!NAME.matcher(name).matches()) {
                throw value.bad("is not a label name; use letters, digits and _, and start with a letter");
            }
            if (OWN_LABELS.contains(name)) {
                throw value.bad("is a label that Muster sets itself");
            }
        });
        return labels.texts();
    }

    static MetaKeys metaKeys(Section meta, Set<String> matched) {
        meta.allow("labels", "annotations");
        return new MetaKeys(
                byName(meta.get("labels"), name -> OWN_LABELS.contains(name) || ROUTING_LABELS.contains(name)),
                byName(meta.get("annotations"), OWN_ANNOTATIONS::contains),
                matched);
    }

    /** Spells {@code on-call} as {@code on_call}, as Prometheus does with the labels that it discovers. */
    private static Map<String, String> byName(Section list, Predicate<String> taken) {
        Map<String, String> keys = new HashMap<>();
        for (Section item : list.items()) {
            String key = item.text();
            String name = NOT_IN_A_NAME.matcher(key).replaceAll("_");
            if (!NAME.matcher(name).matches()) {
                throw item.bad("gives no name that Alertmanager takes; use a key that starts with a letter");
            }
            if (taken.test(name)) {
                throw item.bad("would be named " + name + ", which Muster sets itself");
            }
            if (keys.put(name, key) != null) {
                throw item.bad("would be named " + name + ", as an earlier key is");
            }
        }
        return keys;
    }
}
