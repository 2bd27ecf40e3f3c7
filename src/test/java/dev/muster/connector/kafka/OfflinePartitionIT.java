package dev.muster.connector.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.config.Settings;
import dev.muster.job.MusterJob;
import dev.muster.testing.Alertmanager;
import dev.muster.testing.Child;
import dev.muster.testing.KafkaCluster;
import dev.muster.testing.Output;
import dev.muster.testing.Replay;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Of three brokers, the one with an unreplicated partition stops, while the sender's heartbeats go on in another. */
@Order(2)
@SuppressWarnings("FutureReturnValueIgnored") // A send that fails shows as a missing alert.
class OfflinePartitionIT {
    private static final Duration STALE_AFTER = Duration.ofSeconds(Long.getLong("muster.staleAfter", 25));
    private static final String TOPIC = "updates";

    @TempDir
    private Path folder;

    @Test
    void shouldNameThePartitionAndAfterwardsSendOnlyWhatStillHolds() throws Exception {
        ScheduledExecutorService sender = Executors.newSingleThreadScheduledExecutor();
        try (KafkaCluster kafka = KafkaCluster.start();
                KafkaProducer<String, String> producer = kafka.broker().producer();
                Alertmanager alertmanager = Alertmanager.start()) {
            kafka.createTopic(TOPIC, List.of(List.of(1), List.of(2), List.of(KafkaCluster.VICTIM)));
            sender.scheduleAtFixedRate(() -> send(producer, "'kind':'heartbeat'"), 0, 1, TimeUnit.SECONDS);
            JobClient job = start(kafka, alertmanager);
            try {
                until(() -> !Output.of(folder).rows("sources", "state", "live").isEmpty());

                kafka.stopVictim();
                Instant stopped = Instant.now();
                send(producer, "'kind':'node','node':'stays-down','status':'down'");
                send(producer, "'kind':'node','node':'returns','status':'down'");
                until(() -> !alertmanager.firing("MusterSourceStale").isEmpty());

                assertThat(Instant.now()).isBefore(stopped.plus(STALE_AFTER).plusSeconds(30));
                JsonNode alert = alertmanager.firing("MusterSourceStale").get(0);
                assertThat(alert.at("/annotations/summary").asText())
                        .contains("kafka:" + TOPIC, "alerts are withheld", "partition 2");

                send(producer, "'kind':'node','node':'returns','status':'ready'");
                kafka.resumeVictim();
                until(() -> alertmanager.statuses("MusterSourceStale").contains("resolved")
                        && !alertmanager.statuses("MusterNodeDown").isEmpty());

                assertThat(alertmanager.notices())
                        .filteredOn(notice -> !notice.name().matches("MusterSourceStale|MusterWatchdog"))
                        .extracting(notice -> notice.labels().get("node"))
                        .containsExactly("stays-down");
            } finally {
                sender.shutdownNow();
                job.cancel().get();
            }
        }
    }

    private JobClient start(KafkaCluster kafka, Alertmanager alertmanager) throws Exception {
        StreamExecutionEnvironment env = Replay.environment();
        MusterJob.wire(
                env,
                Settings.read(
                        null,
                        Map.of(
                                "input", kafka.url(TOPIC),
                                "output", folder.toString(),
                                "alertmanager", alertmanager.url(),
                                "rules.node-down", Map.of("for", "2s", "clearAfter", "10m"),
                                "rules.source-stale",
                                        Map.of("for", STALE_AFTER.toSeconds() + "s", "clearAfter", "5s"))));
        return env.executeAsync();
    }

    private static void send(KafkaProducer<String, String> producer, String fields) {
        producer.send(new ProducerRecord<>(TOPIC, 0, "key", "{" + fields.replace('\'', '"') + "}"));
    }

    private static void until(Callable<Boolean> condition) {
        await().atMost(Child.PATIENCE).pollInterval(Child.BACKING_OFF).until(condition);
    }
}
