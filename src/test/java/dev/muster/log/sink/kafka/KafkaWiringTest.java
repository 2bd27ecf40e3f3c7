package dev.muster.log.sink.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.config.BadSetting;
import dev.muster.config.Delivery;
import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.connector.kafka.KafkaInput;
import dev.muster.log.row.StreamName;
import dev.muster.serial.StateFallback;
import dev.muster.testing.Records;
import dev.muster.testing.Tools;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens while the graph is built. No broker is needed, and the graph is never run. */
@Tag("slow")
class KafkaWiringTest {
    private static final String URL = "kafka://127.0.0.1:" + Tools.freePort() + "/t";
    private static final Map<String, String> LOCAL = Map.of("execution.target", "local");

    @TempDir
    Path folder;

    private static StreamExecutionEnvironment wire(Map<String, ?> options, Map<String, String> flink) {
        Map<String, Object> all = new HashMap<>(Map.of("input", URL, "output", URL));
        all.putAll(options);
        Settings settings = Settings.read(null, all);
        Configuration configuration =
                Configuration.fromMap(Map.of("execution.target", "remote", "execution.checkpointing.interval", "5s"));
        flink.forEach(configuration::setString);
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(configuration);
        KafkaInput.open(
                env, settings, (Endpoint.Kafka) settings.inputs().get(0), StateFallback.none(), StateFallback.none());
        KafkaOutput.write(
                env.fromData(Records.of(StreamName.RUNS, "k", false, "{}", null)),
                settings,
                (Endpoint.Kafka) settings.output(),
                settings.delivery() != Delivery.EXACTLY_ONCE);
        return env;
    }

    private static Map<String, ?> properties(String key, String value) {
        return Map.of("kafka.properties", Map.of(key, value));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sasl.jaas.config",
                "ssl.key.password",
                "ssl.keystore.key",
                "ssl.truststore.password",
                "sasl.oauthbearer.client.credentials.client.secret",
                "sasl.oauthbearer.assertion.private.key.passphrase"
            })
    void shouldRefuseASecretAmongTheProperties(String key) {
        assertThatThrownBy(() -> wire(properties(key, "hunter2"), Map.of()))
                .isInstanceOf(BadSetting.class)
                .hasMessageContainingAll(key, "kafka.propertiesFile")
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource({
        "isolation.level, read_uncommitted",
        "acks, 1",
        "linger.ms, soon",
        "security.protocol, TLS",
        "transaction.timeout.ms, 15m"
    })
    void shouldNameAPropertyThatCannotBeUsed(String key, String value) {
        assertThatThrownBy(() -> wire(properties(key, value), Map.of()))
                .isInstanceOf(BadSetting.class)
                .hasMessageContaining(key);
    }

    @ParameterizedTest
    @CsvSource({"20s, 199999, 200000", "1s, 29999, 30000"})
    void shouldRefuseATransactionTimeoutNearTheCheckpointInterval(String interval, String tooShort, String least) {
        Map<String, String> flink = Map.of("execution.checkpointing.interval", interval);
        Function<String, Map<String, ?>> options = timeout ->
                Map.of("delivery", "exactly-once", "kafka.properties", Map.of("transaction.timeout.ms", timeout));
        assertThatThrownBy(() -> wire(options.apply(tooShort), flink))
                .isInstanceOf(BadSetting.class)
                .hasMessageContainingAll("transaction.timeout.ms", "at least " + least);
        assertThatCode(() -> wire(options.apply(least), flink)).doesNotThrowAnyException();
    }

    @Test
    void shouldRefuseCheckpointsThatBreakThePromise() {
        String key = "execution.checkpointing.interval";

        assertThatThrownBy(() -> wire(Map.of("delivery", "exactly-once"), Map.of(key, "5min")))
                .isInstanceOf(BadSetting.class)
                .hasMessageContaining(key);
    }

    @Test
    void shouldMissThePropertiesFileOnlyInALocalRun() {
        Map<String, ?> options =
                Map.of("kafka.propertiesFile", folder.resolve("absent").toString());
        assertThatThrownBy(() -> wire(options, LOCAL))
                .isInstanceOf(BadSetting.class)
                .hasMessageContaining("no such file");
        assertThatCode(() -> wire(options, Map.of())).doesNotThrowAnyException();
    }

    @Test
    void shouldNotQuoteALoginThatIsMalformed() throws IOException {
        Path file =
                Files.writeString(folder.resolve("client"), "sasl.jaas.config=a.Module required password=my hunter2;");
        assertThatThrownBy(() -> wire(Map.of("kafka.propertiesFile", file.toString()), LOCAL))
                .isInstanceOf(BadSetting.class)
                .hasMessageContaining("sasl.jaas.config")
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    @Test
    void shouldKeepThePropertiesFilesContentOutOfTheJobGraph() throws IOException {
        Path file = Files.writeString(folder.resolve("client"), "ssl.key.password=hunter2");
        StreamExecutionEnvironment env = wire(Map.of("kafka.propertiesFile", file.toString()), Map.of());
        byte[] graph = InstantiationUtil.serializeObject(env.getStreamGraph().getJobGraph());
        assertThat(new String(graph, StandardCharsets.ISO_8859_1))
                .contains(file.toString())
                .doesNotContain("hunter2");
    }

    @Test
    void shouldRefuseToStartALocalRunWhoseOutputDoesNotAnswer() {
        assertThatThrownBy(() -> wire(Map.of(), LOCAL))
                .isInstanceOf(BadSetting.class)
                .hasMessageContaining("the brokers do not answer");
    }

    @Test
    void shouldGiveNoJobATransactionalPrefixThatStartsAnothers() {
        List<String> prefixes = Stream.of("a b", "a bc", "a b/c", "a b-1", "a-b c", "a.b c", "ab c")
                .map(names -> names.split(" "))
                .map(names ->
                        new ProducerSettings(Delivery.EXACTLY_ONCE, names[0], names[1], 1).transactionalIdPrefix())
                .toList();
        assertThat(prefixes)
                .allSatisfy(prefix -> assertThat(prefixes)
                        .filteredOn(other -> other.startsWith(prefix))
                        .hasSize(1));
    }
}
