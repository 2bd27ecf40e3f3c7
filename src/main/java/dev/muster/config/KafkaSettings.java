package dev.muster.config;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** The properties of every Kafka client. */
public record KafkaSettings(
        Map<String, String> properties, @Nullable String propertiesFile) implements Serializable {

    static KafkaSettings read(Section kafka) {
        kafka.allow("properties", "propertiesFile");
        return new KafkaSettings(
                kafka.get("properties").texts(), kafka.get("propertiesFile").textOrNull());
    }

    /** All the properties. It reads the file, which may hold secrets, so call it where the client runs. */
    public Properties load() throws IOException {
        Properties all = new Properties();
        if (propertiesFile != null) {
            try (BufferedReader reader = Files.newBufferedReader(Path.of(propertiesFile))) {
                all.load(reader);
            }
        }
        all.putAll(properties);
        return all;
    }
}
