package dev.muster.connector.kafka;

import dev.muster.testing.Child;
import dev.muster.testing.KafkaBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A certificate and a user for a broker that asks for TLS and SASL. */
record Credentials(Path folder) {
    static final String PASSWORD = "marker-7c1e-kafka-password";

    private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required ";

    KafkaBroker startBroker(Map<String, String> more) throws IOException {
        Child.run(
                List.of(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=broker",
                        "-ext",
                        "SAN=ip:127.0.0.1",
                        "-keystore",
                        store(),
                        "-storepass",
                        PASSWORD),
                Map.of());
        Map<String, String> settings = new HashMap<>(more);
        settings.put("listener.security.protocol.map", "OPEN:PLAINTEXT,GUARDED:SASL_SSL,CONTROLLER:PLAINTEXT");
        settings.put("sasl.enabled.mechanisms", "PLAIN");
        settings.put("listener.name.guarded.plain.sasl.jaas.config", LOGIN + "user_muster=\"" + PASSWORD + "\";");
        settings.put("ssl.keystore.location", store());
        settings.put("ssl.keystore.password", PASSWORD);
        return KafkaBroker.start(settings);
    }

    /** Writes the file for {@code kafka.propertiesFile}. */
    Path clientFile(String password) throws IOException {
        return Files.write(
                folder.resolve("client.properties"),
                List.of(
                        "security.protocol=SASL_SSL",
                        "sasl.mechanism=PLAIN",
                        "sasl.jaas.config=" + LOGIN + "username=\"muster\" password=\"" + password + "\";",
                        "ssl.truststore.location=" + store(),
                        "ssl.truststore.password=" + PASSWORD));
    }

    private String store() {
        return folder.resolve("broker.p12").toString();
    }
}
