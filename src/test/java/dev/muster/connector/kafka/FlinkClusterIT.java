package dev.muster.connector.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.config.Delivery;
import dev.muster.config.Settings;
import dev.muster.job.MusterJob;
import dev.muster.log.row.SlaRow;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRow;
import dev.muster.log.row.StreamName;
import dev.muster.testing.Child;
import dev.muster.testing.FlinkCluster;
import dev.muster.testing.KafkaBroker;
import dev.muster.testing.Replay;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The packaged jar on real Flink processes, from Kafka to Kafka over TLS and SASL. */
@Order(1)
class FlinkClusterIT {
    private static final List<Fleet.Line> HISTORY = Fleet.history();
    private static final int PARTS = 5;

    /** The other two follow the wall clock. */
    private static final Set<StreamName> STREAMS =
            EnumSet.complementOf(EnumSet.of(StreamName.SOURCES, StreamName.SLA_STATS));

    private static KafkaBroker broker;
    private static Path clientFile;

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    @BeforeAll
    static void startBroker(@TempDir Path secrets) throws IOException {
        Credentials credentials = new Credentials(secrets);
        broker = credentials.startBroker(Map.of("num.partitions", "2"));
        clientFile = credentials.clientFile(Credentials.PASSWORD);
    }

    @AfterAll
    static void stopBroker() throws IOException {
        broker.close();
    }

    @Test
    void shouldCommitWhatAnUndisturbedRunDoesThroughAKillABrokerRestartAndAnUpgrade() throws Exception {
        Written disturbed = new Written(broker, "disturbed");
        Written undisturbed = new Written(broker, "undisturbed");
        try (FlinkCluster flink = FlinkCluster.session(folder.resolve("flink"))) {
            flink.addTaskManager();
            flink.addTaskManager();
            Deque<KafkaProducer<String, String>> parts = writeUncommitted("updates", PARTS);
            broker.createTopic("dropped", 1);
            flink.awaitTaskManagers();

            // Three subtasks need both TaskManagers. The upgrade will drop the second input.
            String job = succeed(flink.script(
                    "submit",
                    options(
                            "updates",
                            disturbed,
                            Delivery.EXACTLY_ONCE,
                            "--parallelism=3",
                            "--input=kafka://" + broker.guardedServers() + "/dropped")));
            commitAndAwaitOutput(parts, flink, disturbed);

            commit(parts);
            flink.killTaskManager();
            flink.addTaskManager();
            flink.await(
                    "a restore",
                    () -> flink.get("/jobs/" + job + "/checkpoints")
                                    .at("/counts/restored")
                                    .asInt()
                            > 0);
            awaitNewRecord(flink, disturbed, StreamName.SOURCES);

            commit(parts);
            broker.stop();
            broker.resume();
            awaitNewRecord(flink, disturbed, StreamName.SOURCES);

            Child mistyped = flink.script("upgrade", List.of(job, "--output=kafka://nowhere"));
            assertThat(mistyped.awaitExit()).as("%s", mistyped).isEqualTo(2);
            assertThat(mistyped.stderr()).hasLineCount(1).contains("--output");
            List<String> renamed = options("updates", disturbed, Delivery.EXACTLY_ONCE, "--cluster=other");
            assertRefusesTheCluster(flink.script(
                    "upgrade", Stream.concat(Stream.of(job), renamed.stream()).toList()));
            List<String> wide = options("updates", disturbed, Delivery.EXACTLY_ONCE, "--parallelism=5");
            wide.add(0, job);
            Child tooWide = flink.script("upgrade", wide);
            assertThat(tooWide.awaitExit()).as("%s", tooWide).isEqualTo(2);
            assertThat(tooWide.stderr()).hasLineCount(1).contains("the running job has 3 and the cluster 1 more");
            assertThat(flink.get("/jobs/" + job).path("state").asText()).isNotIn("FINISHED", "CANCELED");

            commitAndAwaitOutput(parts, flink, disturbed);
            List<String> upgrade = options(
                    "updates",
                    disturbed,
                    Delivery.EXACTLY_ONCE,
                    "--parallelism=2",
                    "-Dstate.backend.type=hashmap",
                    "-Dexecution.state-recovery.ignore-unclaimed-state=true");
            upgrade.add(0, job);
            String upgraded = succeed(flink.script("upgrade", upgrade));
            assertThat(flink.get("/jobs/" + job + "/checkpoints/config")
                            .path("state_backend")
                            .asText())
                    .contains("RocksDB");
            assertThat(flink.get("/jobs/" + upgraded + "/checkpoints/config")
                            .path("state_backend")
                            .asText())
                    .contains("HashMap");
            commit(parts);

            String savepoint = flink.get("/jobs/" + upgraded + "/checkpoints")
                    .at("/latest/restored/external_path")
                    .asText();
            assertRefusesTheCluster(flink.script(
                    "submit",
                    Stream.concat(Stream.of("--savepoint", savepoint), renamed.stream())
                            .toList()));
            flink.runThroughRest(options("updates", undisturbed, Delivery.EXACTLY_ONCE, "--parallelism=1"));
            Instant now = Instant.now();
            flink.await("both jobs to catch up", () -> disturbed.isCompleteTo(now) && undisturbed.isCompleteTo(now));
        }

        assertThat(undisturbed.versions(StreamName.SLA_VIOLATIONS)).hasSizeGreaterThan(30);
        assertThat(disturbed.versions(StreamName.SLA_VIOLATIONS))
                .isEqualTo(undisturbed.versions(StreamName.SLA_VIOLATIONS));
        for (StreamName stream : STREAMS) {
            assertThat(disturbed.current(stream)).as("%s", stream).isEqualTo(undisturbed.current(stream));
            assertThat(disturbed.records(stream))
                    .as("%s", stream)
                    .map(record -> record.header().key() + " " + record.header().seq())
                    .doesNotHaveDuplicates();
        }
        assertThat(incidents(disturbed)).isNotEmpty().isEqualTo(incidents(undisturbed));
        assertThat(disturbed.records(StreamName.SOURCES).stream()
                        .map(record -> record.header().epoch())
                        .distinct())
                .hasSize(1);
        assertThat(filesHolding("updates"))
                .map(file -> folder.relativize(file).getName(1).toString())
                .contains("log", "checkpoints", "savepoints");
        assertThat(filesHolding(Credentials.PASSWORD)).isEmpty();
    }

    @Test
    void shouldGiveABacklogTheRowsOfAReplayInApplicationMode() throws Exception {
        Written backlog = new Written(broker, "backlog");
        Written replayed = new Written(broker, "replayed");
        commit(writeUncommitted("history", 1));
        Path file = Files.write(
                folder.resolve("history.jsonl"),
                HISTORY.stream().map(Fleet.Line::json).toList());
        try (FlinkCluster flink = FlinkCluster.application(
                folder.resolve("flink"), options("history", backlog, Delivery.AT_LEAST_ONCE, "--parallelism=2"))) {
            flink.addTaskManager();
            StreamExecutionEnvironment replay = Replay.environment();
            MusterJob.wire(
                    replay,
                    Settings.read(
                            null,
                            Map.of(
                                    "input",
                                    file.toString(),
                                    "output",
                                    broker.url(replayed.prefix()),
                                    "parallelism",
                                    2)));
            replay.execute();
            Instant now = Instant.now();
            flink.await("the job to catch up", () -> backlog.isCompleteTo(now));

            String job = "/jobs/" + flink.get("/jobs").at("/jobs/0/id").asText();
            String metrics = job + "/vertices/"
                    + flink.get(job).at("/vertices/0/id").asText() + "/subtasks/metrics?get=decode_history.muster.";
            flink.await(
                    "the lines to be counted",
                    () -> flink.get(metrics + "linesRead").at("/0/sum").asInt() == HISTORY.size());
            assertThat(flink.get(metrics + "lagMillis").at("/0/max").asLong()).isBetween(1L, Child.PATIENCE.toMillis());
        }

        assertThat(replayed.current(StreamName.SOURCES).values())
                .singleElement()
                .matches(row -> ((SourcesRow) row).state() == SourceState.ENDED);
        assertThat(replayed.current(StreamName.SLA_VIOLATIONS)).hasSizeGreaterThan(30);
        for (StreamName stream : STREAMS) {
            assertThat(backlog.current(stream)).as("%s", stream).isEqualTo(replayed.current(stream));
        }
        assertThat(incidents(backlog)).isNotEmpty().isEqualTo(incidents(replayed));
    }

    private static Map<String, Long> incidents(Written output) {
        return output.current(StreamName.SLA_STATS).values().stream()
                .map(SlaRow.class::cast)
                .collect(Collectors.groupingBy(SlaRow::job, Collectors.summingLong(SlaRow::incidents)));
    }

    private List<String> options(String topic, Written output, Delivery delivery, String... more) throws IOException {
        String servers = "kafka://" + broker.guardedServers() + "/";
        Path settings = Files.write(
                folder.resolve("muster.yaml"),
                List.of("delivery: " + delivery, "kafka: {propertiesFile: " + clientFile + "}"));
        List<String> options = new ArrayList<>(List.of(
                "--config", settings.toString(), "--input", servers + topic, "--output", servers + output.prefix()));
        options.addAll(List.of(more));
        return options;
    }

    /**
     * Writes the history as open transactions. A job cannot reach the topic's end before the last is committed, so it
     * keeps to the history's own times, however long the test takes between the parts.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // A send that fails also fails its commit.
    private static Deque<KafkaProducer<String, String>> writeUncommitted(String topic, int parts) throws Exception {
        broker.createTopic(topic, 3);
        Deque<KafkaProducer<String, String>> producers = new ArrayDeque<>();
        for (int part = 0; part < parts; part++) {
            KafkaProducer<String, String> producer = broker.producer(Map.of(
                    "transactional.id", topic + part, "transaction.timeout.ms", "900000", "max.block.ms", "180000"));
            producer.initTransactions();
            producer.beginTransaction();
            HISTORY.subList(part * HISTORY.size() / parts, (part + 1) * HISTORY.size() / parts)
                    .forEach(line -> producer.send(new ProducerRecord<>(topic, line.key(), line.json())));
            producer.flush();
            producers.add(producer);
        }
        return producers;
    }

    private static void commit(Deque<KafkaProducer<String, String>> parts) {
        try (KafkaProducer<String, String> next = parts.removeFirst()) {
            next.commitTransaction();
        }
    }

    private static void commitAndAwaitOutput(
            Deque<KafkaProducer<String, String>> parts, FlinkCluster flink, Written output) {
        int before = output.records(StreamName.SLA_VIOLATIONS).size();
        commit(parts);
        flink.await(
                "more violations",
                () -> output.records(StreamName.SLA_VIOLATIONS).size() > before);
    }

    private static void awaitNewRecord(FlinkCluster flink, Written output, StreamName stream) {
        Instant now = Instant.now();
        flink.await(
                "a new record in " + stream,
                () -> output.records(stream).stream()
                        .anyMatch(record -> record.header().time().isAfter(now)));
    }

    private static void assertRefusesTheCluster(Child script) {
        assertThat(script.awaitExit()).as("%s", script).isEqualTo(2);
        assertThat(script.stderr()).hasLineCount(1).contains("that of cluster \"default\"");
    }

    private static String succeed(Child script) {
        assertThat(script.awaitExit()).as("%s", script).isZero();
        return script.stdout().strip();
    }

    /** Searches the cluster's logs, checkpoints, savepoints and temporary files. */
    private List<Path> filesHolding(String text) throws IOException {
        List<Path> found = new ArrayList<>();
        try (Stream<Path> files = Files.walk(folder.resolve("flink"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (Files.readString(file, StandardCharsets.ISO_8859_1).contains(text)) {
                    found.add(file);
                }
            }
        }
        return found;
    }
}
