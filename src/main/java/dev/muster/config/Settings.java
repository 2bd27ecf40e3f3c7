package dev.muster.config;

import static java.util.Objects.requireNonNullElse;

import dev.muster.rules.Policy;
import dev.muster.rules.PolicyBuilder;
import dev.muster.rules.QueueOrder;
import dev.muster.scheduler.LiveScheduler;
import dev.muster.scheduler.Schedulers;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings of every command: a file's, with the command line's options over them.
 *
 * @param cluster null if none was named: a run then says {@code default}, and a reader shows every cluster
 * @param from the output that {@code status} and the other reading commands read; by default {@code output}
 * @param parallelism 0 to leave it to Flink
 * @param schedulers the settings of each live scheduler, by its name, also of those that are not followed
 */
@RecordBuilder
public record Settings(
        @Nullable String cluster,
        List<Endpoint> inputs,
        Endpoint output,
        @Nullable Endpoint from,
        String format,
        @Nullable String state,
        int parallelism,
        Map<String, String> flink,
        Delivery delivery,
        QueueOrder queueOrder,
        Map<String, LiveScheduler.Connection> schedulers,
        KafkaSettings kafka,
        FolderSettings folder,
        AlertSettings alerts,
        Policy policy)
        implements Serializable {

    /** Part of every savepoint: keyed state cannot be restored under another value. */
    public static final int MAX_PARALLELISM = 720;

    private static final List<String> FORMATS = Stream.concat(Stream.of(Schedulers.AUTO), Schedulers.names().stream())
            .toList();

    /** The cluster's name in the records of a run. */
    public String clusterName() {
        return requireNonNullElse(cluster, "default");
    }

    /** Whether a source is Kafka or a live scheduler, so that the run never ends by itself. */
    public boolean live() {
        return liveSources() > 0;
    }

    /** The journal that a backtest reads; null in any other run. */
    public Endpoint.@Nullable Journal journalInput() {
        return inputs.size() == 1 && inputs.get(0) instanceof Endpoint.Journal journal ? journal : null;
    }

    public int liveSources() {
        return (int) (schedulers.values().stream()
                        .filter(LiveScheduler.Connection::followed)
                        .count()
                + inputs.stream().filter(Endpoint.Kafka.class::isInstance).count());
    }

    /**
     * Reads and checks the settings.
     *
     * @param options the options that were given, by the key that they have in the file, such as {@code nomad.url}
     * @throws BadSetting for the first thing that is wrong
     */
    public static Settings read(@Nullable Path file, Map<String, ?> options) {
        Section root = Overlay.of(file, options);
        List<String> keys = new ArrayList<>(List.of(
                "cluster",
                "input",
                "output",
                "from",
                "format",
                "state",
                "parallelism",
                "flink",
                "delivery",
                "streams",
                "queueOrder",
                "kafka",
                "alertmanager",
                "replica",
                "alerts",
                "history",
                "journal",
                "keep",
                "retention",
                "reservation",
                "deviceSampleLife",
                "meta",
                "rules",
                "overrides"));
        Schedulers.live().forEach(scheduler -> keys.addAll(scheduler.sections()));
        root.allow(keys.toArray(String[]::new));
        Policy policy = PolicyReader.read(root);
        Map<String, LiveScheduler.Connection> schedulers = new LinkedHashMap<>();
        Schedulers.live()
                .forEach(scheduler -> schedulers.put(scheduler.name(), scheduler.connection(root, policy.retention())));
        Endpoint output = root.get("output").present() ? root.get("output").endpoint() : null;
        Settings settings = new Settings(
                root.get("cluster").textOrNull(),
                root.get("input").items().stream().map(Section::endpoint).toList(),
                output != null ? output : new Endpoint.Standard(),
                root.get("from").present() ? root.get("from").endpointOrServer() : output,
                root.get("format").oneOf(FORMATS, Schedulers.AUTO),
                root.get("state").textOrNull(),
                root.get("parallelism").between(1, MAX_PARALLELISM, 0),
                root.get("flink").texts(),
                root.get("delivery").oneOf(Delivery.AT_LEAST_ONCE),
                root.get("queueOrder").oneOf(QueueOrder.LOWEST_FIRST),
                schedulers,
                KafkaSettings.read(root.get("kafka")),
                FolderSettings.read(root),
                AlertSettings.read(root.get("alertmanager"), root.get("replica"), root.get("alerts")),
                policy);
        boolean journal = root.get("journal").bool(settings.live() && settings.output instanceof Endpoint.Local);
        return SettingsBuilder.builder(settings)
                .policy(PolicyBuilder.builder(policy).journal(journal).build())
                .build();
    }
}
