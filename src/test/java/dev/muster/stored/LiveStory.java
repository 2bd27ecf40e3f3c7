package dev.muster.stored;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Alertmanager;
import dev.muster.testing.KafkaBroker;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.NomadCluster;
import dev.muster.testing.NomadJob;
import dev.muster.testing.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * A live run that reads Nomad and Kafka, writes Kafka exactly once, and pages. Nomad fails before the savepoint, which
 * holds the watermark: no wait can end any more, and what Kafka still brings is kept for later.
 *
 * <p>The broker's data is stored too, as a resumed sink commits its last transaction again.
 */
final class LiveStory implements AutoCloseable {
    static final String SECRET = "marker-5c1e-secret";
    static final Duration WAIT = Duration.ofSeconds(2);

    /** Nothing may expire, however long after the recording a test runs. */
    private static final String SETTINGS = """
            retention: 36500d
            delivery: exactly-once
            alerts: {renew: 1s, lease: 36500d}
            rules:
              availability: {for: 2s, clearAfter: 1s, grace: 0s}
              coverage: {for: 2s}
              node-down: {for: 2s}
              source-stale: {for: 5s, clearAfter: 1s}
            flink: {execution.checkpointing.interval: 500ms}
            """;

    private static final String INPUT = "updates";
    private static final String OUTPUT = "muster";
    private static final String SOURCE_STALE = "MusterSourceStale";
    private static final int PARTITIONS = 2;

    private final KafkaBroker kafka;
    private final KafkaProducer<String, String> producer;
    private final Fixture fixture;
    private @Nullable MusterProcess muster;

    LiveStory(Fixture fixture) throws IOException {
        this.fixture = fixture;
        kafka = KafkaBroker.startOn(fixture.file("kafka"));
        producer = kafka.producer();
    }

    static void record(Fixture fixture) throws Exception {
        Files.writeString(fixture.file("settings.yaml"), SETTINGS);
        // Without the fingerprints of its host and its disk a node says nothing of this machine, and has no room.
        String anonymous = "client { options = { \"fingerprint.allowlist\" = \"cpu,memory,network,nomad\" } }";
        try (NomadCluster nomad =
                        NomadCluster.builder().client("nomad-node", anonymous).start();
                Alertmanager alertmanager = Alertmanager.start();
                LiveStory story = new LiveStory(fixture)) {
            story.kafka.createTopic(INPUT, PARTITIONS);
            nomad.submit(
                    NomadJob.service("unplaced", 1).variable("PASSWORD", SECRET).hcl());
            story.send("'kind':'node','node':'n1'", "'kind':'node','node':'n2'");
            story.sendUnhealthyService("recovers");
            story.sendUnhealthyService("stays");
            story.start(2, "rocksdb", nomad, alertmanager);
            story.await(
                    "three alerts",
                    () -> alertmanager.firing("MusterAvailability").size() == 3);

            // A pause in the heartbeats leaves a resolved episode about the source.
            requireNonNull(story.muster).await("the silence to be noticed", story::sourceIsStale);
            story.await(
                    "its end",
                    () -> !story.sourceIsStale()
                            && alertmanager.firing(SOURCE_STALE).isEmpty());

            nomad.stopServer();
            story.await(
                    "the loss of Nomad", () -> story.rows("sources").stream().anyMatch(row -> row.has("problem")));
            story.sendUnhealthyService("waiting");
            story.send(
                    "'kind':'node','node':'n2','status':'down'",
                    "'kind':'job','job':'agent','type':'system','groups':[{}]",
                    "'kind':'task','job':'child','task':'child-0','instance':0,'node':'n1','state':'succeeded'",
                    "'kind':'job','job':'child','type':'batch','parent':'nightly','status':'dead','groups':[{}]");
            // A reject does not wait for the watermark, and shows that its partition has been read.
            for (int partition = 0; partition < PARTITIONS; partition++) {
                story.producer
                        .send(new ProducerRecord<>(INPUT, partition, null, "a line that is rejected"))
                        .get();
            }
            story.await("the rejects", () -> story.rows("rejects").size() == PARTITIONS);
            story.await(
                    "the alert for it",
                    () -> story.sourceIsStale()
                            && !alertmanager.firing(SOURCE_STALE).isEmpty());
            story.stop();
        }
    }

    void start(int parallelism, String backend, NomadCluster nomad, Alertmanager alertmanager) {
        muster = fixture.run(
                parallelism,
                backend,
                "--nomad",
                nomad.url(),
                "--input",
                kafka.url(INPUT),
                "--output",
                kafka.url(OUTPUT),
                "--alertmanager",
                alertmanager.url());
    }

    void stop() {
        assertThat(requireNonNull(muster).interrupt()).as("%s", muster).isZero();
    }

    /** Waits for a condition, and sends heartbeats meanwhile. */
    void await(String what, Callable<Boolean> condition) {
        requireNonNull(muster).await(what, () -> {
            send("'kind':'heartbeat'");
            return condition.call();
        });
    }

    private boolean sourceIsStale() {
        return rows("sla-violations").stream()
                .anyMatch(row -> row.path("rule").asText().equals("source-stale") && !row.has("resolvedAt"));
    }

    private void sendUnhealthyService(String job) throws Exception {
        send("'kind':'job','job':'" + job + "','groups':[{}]");
        sendTask(job, false);
    }

    void sendTask(String job, boolean healthy) throws Exception {
        send("'kind':'task','job':'%s','task':'%s-0','instance':0,'node':'n1','state':'running','healthy':%b"
                .formatted(job, job, healthy));
    }

    /** Sends updates, given without their braces and with single quotes. Their times are those of the messages. */
    private void send(String... updates) throws Exception {
        for (String update : updates) {
            JsonNode json = Output.json("{" + update.replace('\'', '"') + "}");
            String key = json.has("job")
                    ? json.get("job").asText()
                    : json.path("node").asText();
            producer.send(new ProducerRecord<>(INPUT, key, json.toString())).get();
        }
    }

    /** The committed messages of a stream. */
    List<ConsumerRecord<String, String>> messages(String stream) {
        return kafka.read(OUTPUT + "." + stream);
    }

    /** Its current rows. */
    List<JsonNode> rows(String stream) {
        Map<String, JsonNode> rows = new TreeMap<>();
        messages(stream)
                .forEach(message -> rows.compute(
                        message.key(), (key, old) -> message.value() == null ? null : Output.json(message.value())));
        return List.copyOf(rows.values());
    }

    @Override
    public void close() throws IOException {
        if (muster != null) {
            muster.close();
        }
        producer.close();
        kafka.close();
    }
}
