package dev.muster.connector.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.Row;
import dev.muster.log.row.StreamName;
import dev.muster.testing.Child;
import dev.muster.testing.FlinkCluster;
import dev.muster.testing.KafkaBroker;
import dev.muster.testing.SharedBroker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** A real TaskManager is frozen until the job has failed over to another, and then writes on as a zombie. */
@Order(2)
class PausedTaskManagerIT {
    private static final int SERVICES = 100;

    @SharedBroker
    private static KafkaBroker broker;

    private final String topic = KafkaBroker.unique("in");
    private final Written output = new Written(broker, KafkaBroker.unique("out"));

    @Test
    void shouldUndoWhatItWritesWhenItWakes(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) throws Exception {
        broker.createTopic(topic, 2);
        // Lingering messages make it likely that the frozen producer holds some. Without them it is a narrow race.
        Path settings = Files.writeString(folder.resolve("muster.yaml"), "kafka: {properties: {linger.ms: 1000}}");
        List<String> options = List.of(
                "--config=" + settings,
                "--input=" + broker.url(topic),
                "--output=" + broker.url(output.prefix()),
                "--parallelism=2");
        ScheduledExecutorService churn = Executors.newSingleThreadScheduledExecutor();
        try (KafkaProducer<String, String> producer = broker.producer();
                FlinkCluster flink = FlinkCluster.application(folder, options, Map.of("heartbeat.timeout", "10s"))) {
            Child zombie = flink.addTaskManager();
            awaitThePresent(flink);
            flink.addTaskManager();
            for (int service = 0; service < SERVICES; service++) {
                send(producer, service, "'kind':'job','groups':[{'count':1}]");
            }
            AtomicInteger turn = new AtomicInteger();
            var unused = churn.scheduleWithFixedDelay(
                    () -> {
                        int now = turn.getAndIncrement();
                        send(producer, now % SERVICES, task(now / SERVICES % 2 == 0 ? "running" : "starting"));
                    },
                    0,
                    2,
                    TimeUnit.MILLISECONDS);
            awaitThePresent(flink);

            zombie.signal("STOP");
            churn.shutdown();
            assertThat(churn.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
            for (int service = 0; service < SERVICES; service++) {
                send(producer, service, task("failed"));
            }
            producer.flush();
            awaitThePresent(flink);
            Map<String, Row> truth = output.current(StreamName.JOB_STATS);
            assertThat(truth.values()).hasSize(SERVICES).allMatch(row -> ((JobStatsRow) row).failed() == 1);
            Map<String, Row> runs = output.current(StreamName.RUNS);
            Map<String, Row> clients = output.current(StreamName.CLIENT_STATUS);

            zombie.signal("CONT");
            // It registers again once it has cancelled its tasks.
            flink.awaitTaskManagers();

            assertThat(output.read().rows().jobs().values())
                    .containsExactlyInAnyOrderElementsOf(
                            truth.values().stream().map(JobStatsRow.class::cast).toList());
            flink.await(
                    "each key's last message to be the truth",
                    () -> output.current(StreamName.JOB_STATS).equals(truth)
                            && output.current(StreamName.RUNS).equals(runs)
                            && output.current(StreamName.CLIENT_STATUS).equals(clients));
        } finally {
            churn.shutdownNow();
        }
    }

    private void awaitThePresent(FlinkCluster flink) {
        Instant now = Instant.now();
        flink.await("the job to catch up", () -> output.isCompleteTo(now));
    }

    private static String task(String state) {
        return "'kind':'task','task':'t','instance':0,'node':'n','state':'" + state + "'";
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The rows show whether it arrived.
    private void send(KafkaProducer<String, String> producer, int service, String fields) {
        String line = "{'job':'s" + service + "'," + fields + "}";
        producer.send(new ProducerRecord<>(topic, "s" + service, line.replace('\'', '"')));
    }
}
