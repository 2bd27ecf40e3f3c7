package dev.muster.connector.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.config.Settings;
import dev.muster.job.MusterJob;
import dev.muster.testing.Child;
import dev.muster.testing.KafkaBroker;
import dev.muster.testing.Output;
import dev.muster.testing.Replay;
import dev.muster.testing.SharedBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** However a backlog is spread over partitions, the whole job must judge it as it does a file of the same lines. */
@SuppressWarnings("FutureReturnValueIgnored") // A send that fails shows as a difference.
class BacklogOrderIT {
    /** Makes the history several times as large as what a reader may read ahead. */
    private static final String PADDING = " ".repeat(40_000);

    @SharedBroker
    private static KafkaBroker broker;

    private static Instant end;
    private static List<Fleet.Line> history;
    private static int half;
    private static Output replayed;

    private final String topic = KafkaBroker.unique("order");
    private @Nullable JobClient job;

    @TempDir
    Path folder;

    /** The history ends just after a midnight, so the SLA figures of its day are final in a replay too. */
    @BeforeAll
    static void replay() {
        end = Instant.now()
                .minus(Duration.ofHours(1))
                .truncatedTo(ChronoUnit.DAYS)
                .plusSeconds(60);
        history = Fleet.historyUntil(end);
        half = history.size() / 2;
        replayed = Replay.run(history.stream().map(Fleet.Line::json).toList());
        assertThat(episodes(replayed)).hasSizeGreaterThan(60);
        assertThat(figures(replayed)).isNotEmpty();
    }

    @AfterEach
    void stop() throws Exception {
        if (job != null) {
            job.cancel().get();
        }
    }

    @Test
    void shouldFollowKeysThatMovedWhenTheTopicGrew() throws Exception {
        broker.createTopic(topic, 6);
        send(
                topic,
                0,
                history.size(),
                line -> Math.floorMod(history.get(line).key().hashCode(), line < half ? 3 : 6));

        start(2, Map.of(), topic);
        assertSameAsTheReplay();
    }

    @Test
    void shouldMergeARoundRobinInOneReaderThatAlsoHasAnEmptyPartition() throws Exception {
        broker.createTopic(topic, 4);
        send(topic, 0, history.size(), line -> line % 3);

        start(1, Map.of(), topic);
        assertSameAsTheReplay();
    }

    @Test
    void shouldMergeStickyBatchesOfTwoTopicsWithMoreReadersThanPartitions() throws Exception {
        String other = KafkaBroker.unique("order");
        broker.createTopic(topic, 2);
        broker.createTopic(other, 1);
        send(topic, 0, history.size(), line -> line / 40 % 3 == 2 ? -1 : line / 40 % 3);
        send(other, 0, history.size(), line -> line / 40 % 3 == 2 ? 0 : -1);

        start(3, Map.of(), topic, other);
        assertSameAsTheReplay();
    }

    /** An open transaction keeps the job in the middle, with the other partitions read ahead, until it is stopped. */
    @Test
    void shouldResumeInTheMiddleAtAnotherParallelism() throws Exception {
        broker.createTopic(topic, 3);
        send(topic, 0, half, line -> line % 3);
        String savepoint;
        try (KafkaProducer<String, String> blocker =
                broker.producer(Map.of("transactional.id", topic, "transaction.timeout.ms", "600000"))) {
            blocker.initTransactions();
            blocker.beginTransaction();
            blocker.send(new ProducerRecord<>(topic, 0, null, "aborted")).get();
            send(topic, half, history.size(), line -> line % 3);

            start(2, Map.of(), topic);
            awaitSources(row -> row.toString().contains("a transaction stays open"));
            savepoint = job.stopWithSavepoint(
                            false, folder.resolve("savepoints").toUri().toString(), SavepointFormatType.CANONICAL)
                    .get();
            blocker.abortTransaction();
        }

        start(3, Map.of("execution.state-recovery.path", savepoint), topic);
        assertSameAsTheReplay();
    }

    /** Sends a range of the history's lines, but for those whose partition is negative. */
    private static void send(String topic, int from, int to, IntUnaryOperator partitioner) {
        try (KafkaProducer<String, String> producer = broker.producer(Map.of("compression.type", "lz4"))) {
            for (int line = from; line < to; line++) {
                int partition = partitioner.applyAsInt(line);
                if (partition >= 0) {
                    producer.send(new ProducerRecord<>(
                            topic, partition, null, history.get(line).json() + PADDING));
                }
            }
        }
    }

    private void start(int parallelism, Map<String, String> flink, String... topics) throws Exception {
        Map<String, Object> options = new HashMap<>(Map.of("parallelism", parallelism, "flink", flink));
        options.put("input", Stream.of(topics).map(broker::url).toList());
        options.put("output", folder.resolve("out").toString());
        StreamExecutionEnvironment env = Replay.environment().enableCheckpointing(500);
        MusterJob.wire(env, Settings.read(null, options));
        job = env.executeAsync();
    }

    private void awaitSources(Predicate<JsonNode> wanted) {
        await().atMost(Child.PATIENCE)
                .pollInterval(Duration.ofMillis(500))
                .ignoreExceptions()
                .until(() -> Output.of(folder.resolve("out")).rows("sources").stream()
                        .anyMatch(wanted));
    }

    private void assertSameAsTheReplay() {
        Instant now = Instant.now();
        awaitSources(row ->
                row.has("asOf") && Instant.parse(row.get("asOf").asText()).isAfter(now));
        Output output = Output.of(folder.resolve("out"));

        assertThat(episodes(output)).containsExactlyInAnyOrderElementsOf(episodes(replayed));
        assertThat(figures(output)).containsExactlyInAnyOrderElementsOf(figures(replayed));
    }

    private static List<JsonNode> episodes(Output output) {
        return output.records("sla-violations").stream()
                .filter(record ->
                        record.has("rule") && !record.get("rule").asText().startsWith("source-"))
                .filter(record -> !Instant.parse(record.get("time").asText()).isAfter(end))
                .map(BacklogOrderIT::body)
                .toList();
    }

    private static List<JsonNode> figures(Output output) {
        String day = end.minus(Duration.ofDays(1)).toString().substring(0, "yyyy-mm-dd".length());
        return output.rows("sla-stats", "day", day).stream()
                .map(BacklogOrderIT::body)
                .toList();
    }

    private static JsonNode body(JsonNode record) {
        return record.<ObjectNode>deepCopy().without(List.of("seq", "epoch", "time"));
    }
}
