package dev.muster.connector.alertmanager;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.muster.input.Wtf8;
import dev.muster.rules.Rules;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Subject;
import dev.muster.state.violation.Violation;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An alert as Alertmanager's API takes it. Its labels are its identity; an {@code endsAt} in the past resolves it. */
record Alert(
        NavigableMap<String, String> labels,
        NavigableMap<String, String> annotations,
        Instant startsAt,
        Instant endsAt,
        @JsonProperty("generatorURL") @Nullable String link) {

    private static final String CRITICAL = "critical";
    static final Set<String> PAGING_RULES = Rules.ALL.stream()
            .filter(rule -> rule.defaults().severity().equals(CRITICAL))
            .map(rule -> rule.name().alertName())
            .collect(Collectors.toUnmodifiableSet());

    /** The alert for a violation. It ends at {@code leaseEnd} while it fires, and at its resolution afterwards. */
    static Alert of(Violation violation, String cluster, long now, long leaseEnd) {
        NavigableMap<String, String> labels = labels(violation);
        labels.put("cluster", cluster);
        labels.replaceAll((name, value) -> Wtf8.escape(value));
        // A replay's clock can be ahead of the wall clock; Alertmanager refuses an end before the start.
        long start = Math.max(0, Math.min(violation.firedAt(), now));
        Long resolvedAt = violation.resolvedAt();
        long end = resolvedAt == null ? leaseEnd : Math.max(start, Math.min(resolvedAt, now));
        return new Alert(labels, annotations(violation), Instant.ofEpochMilli(start), Instant.ofEpochMilli(end), null);
    }

    /** An alert about Muster itself. */
    static Alert own(String name, String severity, String cluster, String summary, long start, long end) {
        return new Alert(
                new TreeMap<>(Map.of("alertname", name, "severity", severity, "cluster", cluster)),
                new TreeMap<>(Map.of("summary", summary)),
                Instant.ofEpochMilli(start),
                Instant.ofEpochMilli(end),
                null);
    }

    String name() {
        return labels.getOrDefault("alertname", "");
    }

    /** Whether it is about this Muster and its sources, rather than about a job or node. */
    boolean aboutMuster() {
        return !labels.containsKey("job") && !labels.containsKey("node");
    }

    /** Whether it can page, or end a page, or tells that Muster is alive. */
    boolean urgent() {
        return aboutMuster() || PAGING_RULES.contains(name()) || CRITICAL.equals(labels.get("severity"));
    }

    Alert withLabels(NavigableMap<String, String> others) {
        return new Alert(others, annotations, startsAt, endsAt, link);
    }

    /** Names the replica in an alert about Muster. All others must be the same from every replica. */
    Alert from(@Nullable String replica) {
        if (replica == null || !aboutMuster()) {
            return this;
        }
        NavigableMap<String, String> named = new TreeMap<>(labels);
        named.put("replica", Wtf8.escape(replica));
        return withLabels(named);
    }

    /** Adds the address of the page's view of its job, or else of its node, or else of its cluster. */
    Alert linkedTo(@Nullable URI page) {
        if (page == null) {
            return this;
        }
        String view = Stream.of("cluster", "namespace", labels.containsKey("job") ? "job" : "node")
                .filter(labels::containsKey)
                .map(name -> name + "=" + URLEncoder.encode(labels.get(name), StandardCharsets.UTF_8))
                .collect(Collectors.joining("&"));
        return new Alert(labels, annotations, startsAt, endsAt, page.toASCIIString() + "/#" + view);
    }

    /**
     * The label set as a state key. Savepoints hold it, so its format must not change. It omits the cluster, so that a
     * resolution still finds its state after the cluster is renamed.
     */
    static String key(Violation violation) {
        StringJoiner key = new StringJoiner("&");
        labels(violation)
                .forEach((name, value) ->
                        key.add(name + "=" + value.replace("%", "%25").replace("&", "%26")));
        return key.toString();
    }

    private static NavigableMap<String, String> labels(Violation violation) {
        NavigableMap<String, String> labels = new TreeMap<>();
        put(labels, "cause", violation.finding().cause());
        violation.labels().forEach((name, value) -> put(labels, name, value));
        Subject subject = violation.subject();
        put(labels, "alertname", violation.rule().alertName());
        put(labels, "severity", violation.severity());
        put(labels, "namespace", subject.namespace());
        put(labels, "job", subject.job());
        put(labels, "group", subject.group());
        put(labels, "node", subject.node());
        put(labels, "nodeName", subject.nodeName());
        put(labels, "device", subject.device());
        return labels;
    }

    private static NavigableMap<String, String> annotations(Violation violation) {
        Finding finding = requireNonNullElse(violation.present(), violation.finding());
        NavigableMap<String, String> annotations = new TreeMap<>(violation.annotations());
        put(annotations, "summary", finding.summary());
        put(annotations, "since", Instant.ofEpochMilli(violation.since()));
        Long downSince = finding.downSince();
        put(annotations, "downSince", downSince == null ? null : Instant.ofEpochMilli(downSince));
        put(annotations, "desired", finding.desired());
        put(annotations, "available", finding.available());
        put(annotations, "unavailable", finding.unavailable());
        put(annotations, "maxUnavailable", finding.maxUnavailable());
        put(
                annotations,
                "causes",
                new TreeMap<>(requireNonNullElse(finding.causes(), Map.of()))
                        .entrySet().stream()
                                .map(cause -> cause.getKey() + ": " + cause.getValue())
                                .collect(Collectors.joining(", ")));
        put(annotations, "jobs", String.join(", ", requireNonNullElse(finding.jobs(), List.of())));
        put(annotations, "nodes", String.join(", ", requireNonNullElse(finding.nodes(), List.of())));
        return annotations;
    }

    /** Leaves out an empty value, as Alertmanager does, so that both agree on which label sets are equal. */
    private static void put(Map<String, String> map, String name, @Nullable Object value) {
        if (value != null && !value.toString().isEmpty()) {
            map.put(name, value.toString());
        }
    }
}
