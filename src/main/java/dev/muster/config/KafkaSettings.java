package dev.muster.config;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/**
 * The properties of every Kafka client.
 *
 * @param properties stored in the job graph, so they hold no secrets
 */
public record KafkaSettings(
        Map<String, String> properties, @Nullable String propertiesFile) implements Serializable {
    private static final Pattern SECRET =
            Pattern.compile("password|passphrase|secret|jaas|(\\.key|\\.token|user\\.info)$", Pattern.CASE_INSENSITIVE);

    /** Properties that Muster sets itself, because its delivery guarantees depend on them. */
    private static final Set<String> FIXED = Set.of(
            "bootstrap.servers",
            "acks",
            "enable.idempotence",
            "transactional.id",
            "partitioner.class",
            "partitioner.ignore.keys",
            "isolation.level",
            "auto.offset.reset",
            "enable.auto.commit",
            "allow.auto.create.topics",
            "key.serializer",
            "value.serializer",
            "key.deserializer",
            "value.deserializer");

    static KafkaSettings read(Section kafka) {
        kafka.allow("properties", "propertiesFile");
        kafka.get("properties").entries().forEach((key, value) -> {
            if (SECRET.matcher(key).find()) {
                throw value.bad("is a secret, which would be stored in the job graph;"
                        + " put it in the file that kafka.propertiesFile names");
            }
            if (FIXED.contains(key)) {
                throw value.bad("is set by Muster itself; remove it");
            }
        });
        return new KafkaSettings(
                kafka.get("properties").texts(), kafka.get("propertiesFile").textOrNull());
    }

    /** All the properties, with Muster's defaults. It reads the file, which may hold secrets, so call it where the client runs. */
    public Properties load() throws IOException {
        Properties all = new Properties();
        if (propertiesFile != null) {
            try (BufferedReader reader = Files.newBufferedReader(Path.of(propertiesFile))) {
                all.load(reader);
            } catch (IllegalArgumentException e) {
                throw new IOException(propertiesFile + " is not a Java properties file", e);
            }
            // Dropped rather than refused, because Kafka's own tools may share the file.
            all.keySet().removeAll(FIXED);
        }
        all.putAll(properties);
        // A frozen broker accepts connections and never answers. A client tries another only after these timeouts,
        // which by default are 10 and 30 seconds. A fetch may rightly wait, and has to fit through a slow link.
        int fetchWait =
                NumberUtils.toInt(all.getProperty("fetch.max.wait.ms", "").trim());
        all.putIfAbsent("socket.connection.setup.timeout.ms", "3000");
        all.putIfAbsent("request.timeout.ms", Long.toString(5000L + fetchWait));
        all.putIfAbsent("fetch.max.bytes", Integer.toString(4 << 20));
        // An admin client can keep its connection to a frozen bootstrap broker past the request timeout, but not this.
        all.putIfAbsent("metadata.recovery.rebootstrap.trigger.ms", "4000");
        return all;
    }
}
