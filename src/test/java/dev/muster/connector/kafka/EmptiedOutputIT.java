package dev.muster.connector.kafka;

import static dev.muster.view.Given.reading;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.config.Settings;
import dev.muster.job.MusterJob;
import dev.muster.log.read.Cluster;
import dev.muster.log.read.Freshness;
import dev.muster.log.read.OutputReader;
import dev.muster.log.read.Snapshot;
import dev.muster.log.row.StreamName;
import dev.muster.log.row.ViolationRow;
import dev.muster.log.sink.folder.FolderOutput;
import dev.muster.testing.Child;
import dev.muster.testing.KafkaBroker;
import dev.muster.testing.Output;
import dev.muster.testing.Replay;
import dev.muster.testing.SharedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A live job with two open violations, whose output somebody empties. */
class EmptiedOutputIT {
    private static final String NODES = KafkaBroker.unique("nodes");

    @SharedBroker
    private static KafkaBroker broker;

    private final String prefix = KafkaBroker.unique("out");
    private final String violations = prefix + ".sla-violations";

    @TempDir
    Path folder;

    private String output;
    private JobClient job;

    @BeforeAll
    static void reportTwoNodesDown() throws Exception {
        broker.createTopic(NODES, 1);
        try (KafkaProducer<String, String> producer = broker.producer()) {
            for (String node : List.of("a", "b")) {
                String down = "{\"kind\":\"node\",\"node\":\"" + node + "\",\"status\":\"down\"}";
                producer.send(new ProducerRecord<>(NODES, node, down)).get();
            }
        }
    }

    @AfterEach
    void stop() throws Exception {
        job.cancel().get();
    }

    private void start(String delivery, Map<String, String> more) throws Exception {
        Map<String, String> flink = new HashMap<>(more);
        flink.put("restart-strategy.type", "exponential-delay");
        StreamExecutionEnvironment env = Replay.environment().enableCheckpointing(500);
        MusterJob.wire(
                env,
                Settings.read(
                        null,
                        Map.of(
                                "input", broker.url(NODES),
                                "output", output,
                                "delivery", delivery,
                                "rules.node-down", Map.of("for", "0s"),
                                "flink", flink)));
        job = env.executeAsync();
    }

    private OutputReader reader() throws IOException {
        return OutputReader.open(reading(output), OutputReader.STATE, Duration.ofMinutes(5));
    }

    /** Waits for live data that is newer than this call. With {@code strict}, all live data must be whole. */
    private void awaitBothViolations(OutputReader reader, boolean strict) {
        Instant start = Instant.now();
        await().atMost(Child.PATIENCE).ignoreException(IOException.class).until(() -> {
            Snapshot snapshot = reader.read();
            Cluster cluster = snapshot.clusters().get(0);
            Freshness freshness = snapshot.freshness(cluster, Instant.now());
            boolean whole = cluster.rows().episodes().size() == 2
                    && cluster.rows().nodes().size() == 2;
            assertThat(strict && freshness.live() && !whole)
                    .as("live, but rows are missing")
                    .isFalse();
            return whole && freshness.live() && freshness.asOf().isAfter(start);
        });
    }

    @Test
    void shouldWriteTruncatedFilesAgain() throws Exception {
        output = folder.toString();
        start("at-least-once", Map.of());
        try (OutputReader reader = reader()) {
            awaitBothViolations(reader, false);
            List<ViolationRow> before = Output.of(folder).rows(ViolationRow.class);

            for (StreamName streamName : List.of(StreamName.SLA_VIOLATIONS, StreamName.NODE_STATUS)) {
                Files.writeString(FolderOutput.file(folder, streamName), "");
            }

            awaitBothViolations(reader, true);
            assertThat(Output.of(folder).rows(ViolationRow.class)).isEqualTo(before);
            assertThat(Output.of(folder).records("sla-violations")).hasSize(2);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"at-least-once", "exactly-once"})
    void shouldWriteADeletedTopicAgain(String delivery) throws Exception {
        output = broker.url(prefix);
        start(delivery, Map.of());
        try (OutputReader reader = reader();
                Admin admin = broker.admin()) {
            awaitBothViolations(reader, false);

            admin.deleteTopics(List.of(violations)).all().get();

            awaitBothViolations(reader, true);
            assertThat(broker.read(violations)).hasSize(2);
        }
    }

    @Test
    void shouldSayUnknownWhileStoppedAndRepeatOnlyTheEmptiedTopic() throws Exception {
        // Kafka deletes no messages from a topic that is only compacted.
        broker.createTopic(violations, 1);
        output = broker.url(prefix);
        start("exactly-once", Map.of());
        try (OutputReader reader = reader()) {
            awaitBothViolations(reader, false);
        }
        String savepoint = job.stopWithSavepoint(false, folder.toUri().toString(), SavepointFormatType.CANONICAL)
                .get();
        int nodeRecords = broker.read(prefix + ".node-status").size();

        try (OutputReader reader = reader();
                Admin admin = broker.admin()) {
            admin.deleteRecords(Map.of(new TopicPartition(violations, 0), RecordsToDelete.beforeOffset(-1)))
                    .all()
                    .get();
            Snapshot snapshot = reader.read();
            assertThat(snapshot.freshness(snapshot.clusters().get(0), Instant.now())
                            .text())
                    .startsWith("Unknown")
                    .contains("sla-violations");

            start("exactly-once", Map.of("execution.state-recovery.path", savepoint));
            awaitBothViolations(reader, true);
        }
        assertThat(broker.read(prefix + ".node-status")).hasSize(nodeRecords);
    }
}
