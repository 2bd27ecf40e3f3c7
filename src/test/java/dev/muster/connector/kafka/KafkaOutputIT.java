package dev.muster.connector.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.cli.Called;
import dev.muster.config.Delivery;
import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.log.RecordCodec;
import dev.muster.log.RecordWriter;
import dev.muster.log.SerializedRecord;
import dev.muster.log.row.NodeSpecRow;
import dev.muster.log.row.Reject;
import dev.muster.log.row.SlaRow;
import dev.muster.log.row.StreamName;
import dev.muster.log.sink.kafka.KafkaOutput;
import dev.muster.state.cluster.Resources;
import dev.muster.testing.KafkaBroker;
import dev.muster.testing.Records;
import dev.muster.testing.SharedBroker;
import dev.muster.view.SlaDays;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(MiniClusterExtension.class)
class KafkaOutputIT {
    @SharedBroker
    private static KafkaBroker broker;

    private final String prefix = KafkaBroker.unique("out");

    private static SerializedRecord node(String key, String name) {
        String header = "{\"stream\":\"node-status\",\"key\":\"" + key
                + "\",\"seq\":7,\"epoch\":1,\"time\":\"2026-01-01T00:00:00Z\",\"cluster\":\"c\",";
        return Records.of(StreamName.NODE_STATUS, key, false, header + "\"name\":\"" + name + "\"}", null);
    }

    /** The message's value with the {@code seq} that {@link #node} gave it, which the output replaces. */
    private static @Nullable String withSeq7(ConsumerRecord<String, String> message) {
        return message.value() == null ? null : message.value().replaceFirst("\"seq\":\\d+", "\"seq\":7");
    }

    private void write(Delivery delivery, SerializedRecord... records) throws Exception {
        Settings settings = Settings.read(null, Map.of("output", broker.url(prefix), "delivery", delivery.toString()));
        StreamExecutionEnvironment env = RunningInput.environment(Map.of("execution.checkpointing.interval", "1s"));
        KafkaOutput.write(
                env.fromData(records).uid("records"),
                settings,
                (Endpoint.Kafka) settings.output(),
                settings.delivery() != Delivery.EXACTLY_ONCE);
        env.execute();
    }

    private Config config(String stream) throws Exception {
        ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, prefix + "." + stream);
        try (Admin admin = broker.admin()) {
            return admin.describeConfigs(List.of(topic)).all().get().get(topic);
        }
    }

    @ParameterizedTest
    @EnumSource
    void shouldWriteRowsAndTombstonesToTopicsThatItCreates(Delivery delivery) throws Exception {
        SerializedRecord row = node("c/n", "n\u00e9");
        write(
                delivery,
                row,
                Records.of(StreamName.SOURCES, "c", false, "{}", 1L),
                Records.of(StreamName.NODE_STATUS, "c/n", true, "{}", null));

        assertThat(broker.read(prefix + ".node-status"))
                .extracting(ConsumerRecord::key, KafkaOutputIT::withSeq7)
                .containsExactly(tuple("c/n", row.text()), tuple("c/n", null));
        assertThat(broker.read(prefix + ".sources")).hasSize(1);
        assertThat(config("job-stats").get("cleanup.policy").value()).isEqualTo("compact");
        assertThat(config("runs").get("cleanup.policy").value()).isEqualTo("compact,delete");
        assertThat(config("runs").get("retention.ms").value()).isEqualTo("2592000000");
        assertThat(config("rejects").get("cleanup.policy").value()).isEqualTo("delete");
    }

    @ParameterizedTest
    @ValueSource(ints = {20_000, 1_048_588})
    void shouldRemoveARowThatIsTooLargeAndGoOn(int maxMessageBytes) throws Exception {
        try (Admin admin = broker.admin()) {
            NewTopic topic = new NewTopic(prefix + ".node-status", 1, (short) 1)
                    .configs(Map.of("max.message.bytes", "" + maxMessageBytes));
            admin.createTopics(List.of(topic)).all().get();
        }
        SerializedRecord large = node("c/large", "x".repeat(maxMessageBytes - 400));
        write(
                Delivery.AT_LEAST_ONCE,
                node("c/n", "\u00e9".repeat(maxMessageBytes / 2)),
                node("c/" + "k".repeat(maxMessageBytes), "n"),
                large);

        assertThat(broker.read(prefix + ".node-status"))
                .extracting(
                        ConsumerRecord::key,
                        message -> Objects.equals(withSeq7(message), large.text()),
                        message -> message.value() == null)
                .containsExactly(tuple("c/n", false, true), tuple("c/large", true, false));
        assertThat(broker.read(prefix + ".rejects"))
                .map(message -> (Reject) RecordCodec.read(message.value().getBytes(StandardCharsets.UTF_8))
                        .orElseThrow()
                        .row())
                .hasSize(2)
                .first()
                .satisfies(reject -> {
                    assertThat(reject.source()).isEqualTo("output:node-status/c/n");
                    assertThat(reject.cause()).contains("max.message.bytes");
                });
    }

    @Test
    void shouldGoOnWithoutNodeSpecsIfTheirTopicCannotBeCreated() throws Exception {
        NodeSpecRow spec = new NodeSpecRow("n", Map.of(), Map.of(), Resources.NONE);
        try (Admin admin = broker.admin()) {
            admin.createTopics(List.of(new NewTopic(prefix + "_node-specs", 1, (short) 1)))
                    .all()
                    .get();
            write(Delivery.AT_LEAST_ONCE, new RecordWriter("c", 1).write(spec, 1, 0), node("c/n", "n"));

            assertThat(broker.read(prefix + ".node-status")).hasSize(1);
            assertThat(admin.listTopics().names().get()).doesNotContain(prefix + ".node-specs");
        }
    }

    @ParameterizedTest
    @EnumSource
    void shouldGoOnWithoutSlaFiguresUntilTheirTopicCanBeCreated(Delivery delivery) throws Exception {
        SlaRow day = SlaDays.day("web", "2026-03-02", 7).build();
        SerializedRecord figures = new RecordWriter("default", 1).write(day, 1, 0);
        // Kafka refuses a name that differs from an existing one only in a dot for an underscore.
        String obstacle = prefix + "_sla-stats";
        try (Admin admin = broker.admin()) {
            admin.createTopics(List.of(new NewTopic(obstacle, 1, (short) 1)))
                    .all()
                    .get();
            write(delivery, figures, node("c/n", "n"));

            assertThat(broker.read(prefix + ".node-status")).hasSize(1);
            assertThat(admin.listTopics().names().get()).doesNotContain(prefix + ".sla-stats");

            admin.deleteTopics(List.of(obstacle)).all().get();
        }
        write(delivery, figures);

        assertThat(config("sla-stats").get("cleanup.policy").value()).isEqualTo("compact");
        assertThat(Called.command("report", broker.url(prefix), "--json", "--until", "2026-03-03")
                        .json()
                        .at("/groups/0/overBudgetSeconds")
                        .asInt())
                .isEqualTo(7);
    }
}
