package dev.muster.kafka;

import static java.util.Objects.requireNonNullElse;

import dev.muster.config.BadSetting;
import dev.muster.config.KafkaSettings;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.security.JaasContext;
import org.jspecify.annotations.Nullable;

/** How to reach a Kafka cluster. It holds no secrets, and so may be part of the job graph. */
public record Brokers(String servers, KafkaSettings settings) implements Serializable {
    /** How long brokers may take to answer before they count as unreachable. */
    public static final int TIMEOUT_MILLIS = 10_000;

    /** The properties of a client, secrets included. Call it where the client runs, and store the result nowhere. */
    public Properties clientProperties() {
        Properties properties;
        try {
            properties = settings.load();
        } catch (IOException e) {
            throw new BadSetting("kafka.propertiesFile " + settings.propertiesFile() + ": "
                    + (e instanceof NoSuchFileException ? "no such file" : "not a readable properties file"));
        }
        checkLogin(properties.getProperty(SaslConfigs.SASL_JAAS_CONFIG));
        properties.setProperty(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, servers);
        return properties;
    }

    /** For a consumer of committed messages. */
    public Properties consumerProperties() {
        Properties properties = clientProperties();
        properties.setProperty("isolation.level", "read_committed");
        properties.setProperty("allow.auto.create.topics", "false");
        return properties;
    }

    /** For a manually assigned consumer. It drops the group and client ids, which would clash with the connector's. */
    public Properties assignedConsumerProperties() {
        Properties properties = consumerProperties();
        properties.keySet().removeAll(Set.of("group.id", "group.instance.id", "client.id"));
        properties.setProperty("auto.offset.reset", "earliest");
        properties.setProperty("fetch.max.wait.ms", "0");
        return properties;
    }

    private void checkLogin(@Nullable String jaas) {
        if (jaas == null) {
            return;
        }
        try {
            JaasContext.loadClientContext(Map.of(SaslConfigs.SASL_JAAS_CONFIG, new Password(jaas)));
        } catch (IllegalArgumentException | KafkaException | SecurityException e) {
            // Kafka's own message quotes the word it stumbled on, which is often a part of the password.
            throw new BadSetting("kafka.propertiesFile " + settings.propertiesFile()
                    + ": sasl.jaas.config must look like MODULE required username=\"...\" password=\"...\";");
        }
    }

    /** Whether the job runs in this process. If not, the properties file and brokers may be unreachable from here. */
    public static boolean runsLocally(ReadableConfig flink) {
        return flink.getOptional(DeploymentOptions.TARGET).orElse("local").equals("local");
    }

    /** Refuses values that would fail the job at each of its restarts, and returns the properties. */
    public Properties checkProperties() {
        Properties properties = clientProperties();
        try {
            checkValues(ConsumerConfig.configDef(), properties);
            checkValues(ProducerConfig.configDef(), properties);
        } catch (KafkaException e) {
            throw unusable(e);
        }
        return properties;
    }

    /** Checks the properties and creates a client, which fails on an unknown host or a missing trust store. */
    public void checkClient() {
        try {
            Admin.create(checkProperties()).close(Duration.ZERO);
        } catch (KafkaException e) {
            throw unusable(e);
        }
    }

    /** Also lists the topics, which fails if the brokers are unreachable or refuse the credentials. */
    public void checkContact() {
        try (Admin admin = Admin.create(checkProperties())) {
            topics(admin);
        } catch (KafkaException | ExecutionException e) {
            throw unusable(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptException(e);
        }
    }

    private BadSetting unusable(Exception cause) {
        return new BadSetting("Kafka at " + servers + " cannot be used: " + explain(cause));
    }

    public static Set<String> topics(Admin admin) throws ExecutionException, InterruptedException {
        return admin.listTopics(new ListTopicsOptions().timeoutMs(TIMEOUT_MILLIS))
                .names()
                .get();
    }

    private static void checkValues(ConfigDef definition, Properties properties) {
        for (String name : properties.stringPropertyNames()) {
            ConfigDef.ConfigKey key = definition.configKeys().get(name);
            // A class may be on the cluster alone, and a value in ${...} is for a config provider to fill in.
            if (key != null
                    && key.type != ConfigDef.Type.CLASS
                    && !properties.getProperty(name).contains("${")) {
                Object value = ConfigDef.parseType(name, properties.getProperty(name), key.type);
                if (key.validator != null) {
                    key.validator.ensureValid(name, value);
                }
            }
        }
    }

    /** Drops the properties file, for building the job graph: the file may be missing there, and holds secrets. */
    public Brokers withoutFile() {
        return new Brokers(servers, new KafkaSettings(settings.properties(), null));
    }

    /** Describes a client's failure, for the end of an error message. */
    public static String explain(Throwable failure) {
        Throwable cause = failure;
        while (cause.getCause() != null
                && (cause instanceof ExecutionException || cause.getClass() == KafkaException.class)) {
            cause = cause.getCause();
        }
        if (cause instanceof TimeoutException) {
            return "the brokers do not answer; check their address and security.protocol";
        }
        if (cause instanceof NoSuchFileException) {
            return "no such file: " + cause.getMessage();
        }
        return requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
    }
}
