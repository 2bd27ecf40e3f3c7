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
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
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
 * <p>From the third release on, the namespace {@link #EXTRA} also has a parent with more alerts than are sent, a system job
 * without tasks, and a job whose updates wait behind a stuck partition.
 *
 * <p>The broker's data is stored too, as a resumed sink commits its last transaction again.
 */
final class LiveStory implements AutoCloseable {
    static final String SECRET = "marker-5c1e-secret";
    static final Duration WAIT = Duration.ofSeconds(2);
    static final String EXTRA = "extra";
    static final String HELD = "held-back";
    static final String PENDING = "MusterPending";

    /** How many of a parent's children get an alert of their own. */
    static final int CHILD_ALERTS = 20;

    /** Nothing may expire, however long after the recording a test runs. */
    private static final String SETTINGS = """
            retention: 36500d
            delivery: exactly-once
            alerts: {renew: 1s, lease: 36500d}
            rules:
              availability: {for: 2s, clearAfter: 1s, grace: 0s}
              coverage: {for: 2s}
              node-down: {for: 2s}
              pending: {for: 2s, clearAfter: 1s}
              source-stale: {for: 5s, clearAfter: 1s}
            flink: {execution.checkpointing.interval: 500ms}
            """;

    private static final String INPUT = "updates";
    private static final String OUTPUT = "muster";
    private static final String SOURCE_STALE = "MusterSourceStale";
    private static final String REJECTED = "a line that is rejected";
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

            for (int child = 0; child <= CHILD_ALERTS; child++) {
                story.sendPendingChild(child);
            }
            story.await(
                    "the children's alerts and their overflow",
                    () -> alertmanager.firing(PENDING).size() == CHILD_ALERTS + 1);

            // A pause in the heartbeats leaves a resolved episode about the source.
            requireNonNull(story.muster).await("the silence to be noticed", story::sourceIsStale);
            story.await(
                    "its end",
                    () -> !story.sourceIsStale()
                            && alertmanager.firing(SOURCE_STALE).isEmpty());

            // Its findings are outdated until the next half minute, which the watermark must not reach.
            story.send("'kind':'job','namespace':'" + EXTRA + "','job':'probe','type':'system','groups':[{}]");
            story.await(
                    "a gap in its coverage",
                    () -> !alertmanager.firing("MusterCoverage").isEmpty());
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
                story.sendTo(partition, REJECTED);
            }
            story.await("the rejects", () -> story.rows("rejects").size() == PARTITIONS);
            story.await(
                    "the alert for it",
                    () -> story.sourceIsStale()
                            && !alertmanager.firing(SOURCE_STALE).isEmpty());
            story.stopBehindAStuckPartition();
        }
    }

    /** An open transaction stops the first partition, so the job's update in the second is held. Closing aborts it. */
    private void stopBehindAStuckPartition() throws Exception {
        try (KafkaProducer<String, String> stuck = kafka.producer(Map.of("transactional.id", "stuck"))) {
            stuck.initTransactions();
            stuck.beginTransaction();
            stuck.send(new ProducerRecord<>(INPUT, 0, null, REJECTED)).get();
            Instant noticed = Instant.now().plus(WAIT);
            await("the partition to fall behind", () -> Instant.now().isAfter(noticed));
            sendTo(1, "{'kind':'job','namespace':'%s','job':'%s','groups':[{'count':0}]}".formatted(EXTRA, HELD));
            sendTo(1, REJECTED);
            await("the reject behind it", () -> rows("rejects").size() == PARTITIONS + 1);
            stop();
        }
        assertThat(Files.readString(fixture.savepoint().resolve("_metadata"), StandardCharsets.ISO_8859_1))
                .as("the operator state")
                .contains(HELD);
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

    void sendPendingChild(int child) throws Exception {
        send(
                "'kind':'job','namespace':'%s','job':'sweep-%d','parent':'sweep','type':'batch','status':'pending','groups':[{}]"
                        .formatted(EXTRA, child));
    }

    private void sendTo(int partition, String line) throws Exception {
        producer.send(new ProducerRecord<>(INPUT, partition, null, line.replace('\'', '"')))
                .get();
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

    /** Its current rows outside {@link #EXTRA}, which every release's story has. */
    List<JsonNode> rows(String stream) {
        return allRows(stream).stream()
                .filter(row -> !row.path("namespace").asText().equals(EXTRA))
                .toList();
    }

    List<JsonNode> allRows(String stream) {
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
