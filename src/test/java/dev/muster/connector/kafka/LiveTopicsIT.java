package dev.muster.connector.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.muster.config.Settings;
import dev.muster.job.MusterJob;
import dev.muster.log.row.StreamName;
import dev.muster.log.row.ViolationRow;
import dev.muster.testing.Alertmanager;
import dev.muster.testing.Child;
import dev.muster.testing.KafkaBroker;
import dev.muster.testing.Replay;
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
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.TransactionalIdNotFoundException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The whole job on topics that it follows live. */
class LiveTopicsIT {
    private KafkaBroker broker;
    private @Nullable JobClient job;

    @BeforeEach
    void startBroker() throws Exception {
        broker = KafkaBroker.start();
        broker.createTopic("nodes", 2);
        broker.createTopic("jobs", 1);
    }

    @AfterEach
    void stop() throws Exception {
        if (job != null) {
            job.cancel().get();
        }
        broker.close();
    }

    /** Starts a job that is not restarted if it fails. */
    private Written start(Map<String, ?> more, Map<String, String> flink) throws Exception {
        Map<String, Object> options = new HashMap<>(more);
        options.put("input", List.of(broker.url("nodes"), broker.url("jobs")));
        options.put("output", broker.url("out"));
        options.put("flink", flink);
        StreamExecutionEnvironment env = Replay.environment().enableCheckpointing(1000);
        MusterJob.wire(env, Settings.read(null, options));
        job = env.executeAsync();
        return new Written(broker, "out");
    }

    private String stopInto(Path savepoints) throws Exception {
        String savepoint = job.stopWithSavepoint(false, savepoints.toUri().toString(), SavepointFormatType.CANONICAL)
                .get();
        job = null;
        return savepoint;
    }

    private static void awaitThePresent(Written output) {
        Instant now = Instant.now();
        await().atMost(Child.PATIENCE).pollInterval(Duration.ofMillis(500)).until(() -> output.isCompleteTo(now));
    }

    private void sendNodeDown(String node) throws Exception {
        try (KafkaProducer<String, String> producer = broker.producer()) {
            producer.send(new ProducerRecord<>(
                            "nodes", node, "{\"kind\":\"node\",\"node\":\"" + node + "\",\"status\":\"down\"}"))
                    .get();
        }
    }

    @Test
    void shouldEndAWaitOnSilentTopics() throws Exception {
        Written output = start(Map.of("rules.node-down", Map.of("for", "2s")), Map.of());
        awaitThePresent(output);
        sendNodeDown("a");
        awaitThePresent(output);
        assertThat(output.current(StreamName.NODE_STATUS)).hasSize(1);

        await().atMost(Child.PATIENCE)
                .until(() -> !output.current(StreamName.SLA_VIOLATIONS).isEmpty());
        ViolationRow episode =
                (ViolationRow) output.records(StreamName.SLA_VIOLATIONS).get(0).row();
        assertThat(episode.firedAt()).isEqualTo(episode.since().plusSeconds(2));
    }

    @Test
    void shouldPageWhenItResumesWithoutItsBrokersAndGoOnAtTheirReturn(@TempDir Path savepoints) throws Exception {
        sendNodeDown("a");
        awaitThePresent(start(Map.of("delivery", "exactly-once"), Map.of()));
        String savepoint = stopInto(savepoints);
        broker.stop();
        try (Alertmanager alertmanager = Alertmanager.start()) {
            // The clients' own patience ends before the rule's wait does, as it does by default.
            Written output = start(
                    Map.of(
                            "alertmanager",
                            alertmanager.url(),
                            "rules.source-stale",
                            Map.of("for", "15s"),
                            "kafka.properties",
                            Map.of("default.api.timeout.ms", "10000", "request.timeout.ms", "10000")),
                    Map.of("execution.state-recovery.path", savepoint));
            await().atMost(Child.PATIENCE)
                    .until(() -> !alertmanager.firing("MusterSourceStale").isEmpty());

            broker.resume();
            sendNodeDown("b");
            awaitThePresent(output);
            assertThat(output.current(StreamName.NODE_STATUS)).containsOnlyKeys("default/a", "default/b");
            // It resumed with at-least-once, which writes the current rows again.
            await().atMost(Child.PATIENCE)
                    .until(() -> output.versions(StreamName.NODE_STATUS)
                                    .get("default/a")
                                    .size()
                            == 2);
        }
    }

    @Test
    void shouldResumeASavepointWhoseTransactionKafkaHasForgotten(@TempDir Path savepoints) throws Exception {
        Map<String, String> exactlyOnce = Map.of("delivery", "exactly-once");
        sendNodeDown("a");
        awaitThePresent(start(exactlyOnce, Map.of()));
        String savepoint = stopInto(savepoints);
        expireTransactionalIds();

        Written output = start(exactlyOnce, Map.of("execution.state-recovery.path", savepoint));
        sendNodeDown("b");
        awaitThePresent(output);
        assertThat(output.versions(StreamName.NODE_STATUS))
                .containsOnlyKeys("default/a", "default/b")
                .allSatisfy((key, versions) -> assertThat(versions).hasSize(1));
    }

    /** What a week without the job does by default. */
    private void expireTransactionalIds() throws Exception {
        List<String> ids;
        try (Admin admin = broker.admin()) {
            ids = admin.listTransactions().all().get().stream()
                    .map(TransactionListing::transactionalId)
                    .toList();
        }
        assertThat(ids).isNotEmpty();
        broker.stop();
        broker.resume(Map.of(
                "transactional.id.expiration.ms", "1",
                "transaction.remove.expired.transaction.cleanup.interval.ms", "200"));
        try (Admin admin = broker.admin()) {
            // A listing would also be empty while the broker has not loaded them yet.
            for (String id : ids) {
                await().atMost(Child.PATIENCE)
                        .untilAsserted(() -> assertThatThrownBy(() -> admin.describeTransactions(List.of(id))
                                        .all()
                                        .get())
                                .hasCauseInstanceOf(TransactionalIdNotFoundException.class));
            }
        }
        broker.stop();
        broker.resume();
    }
}
