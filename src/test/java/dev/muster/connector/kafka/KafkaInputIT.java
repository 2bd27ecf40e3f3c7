package dev.muster.connector.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.connector.kafka.RunningInput.Seen;
import dev.muster.input.update.SourceStatus;
import dev.muster.log.row.SourceState;
import dev.muster.testing.KafkaBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@SuppressWarnings("FutureReturnValueIgnored") // A send that fails shows as a missing update.
@Order(2)
class KafkaInputIT {
    private static final long PAST = Instant.parse("2024-03-01T00:00:00Z").toEpochMilli();

    /** Jobs run with two readers, so that of one partition a reader has none, and of three one has two. */
    @RegisterExtension
    static final MiniClusterExtension FLINK = new MiniClusterExtension(new MiniClusterResourceConfiguration.Builder()
            .setNumberSlotsPerTaskManager(3)
            .build());

    private static Credentials credentials;
    private static KafkaBroker broker;
    private static KafkaProducer<String, String> producer;

    private final String topic = "in-" + UUID.randomUUID();

    @BeforeAll
    static void start(@TempDir Path secrets) throws IOException {
        credentials = new Credentials(secrets);
        broker = credentials.startBroker(Map.of());
        producer = broker.producer();
    }

    @AfterAll
    static void stop() throws IOException {
        producer.close();
        broker.close();
    }

    private static String node(long time) {
        return "{\"kind\":\"node\",\"node\":\"n\",\"time\":" + time + "}";
    }

    private static String heartbeat(long time) {
        return "{\"kind\":\"heartbeat\",\"time\":" + time + "}";
    }

    private static String resent(long time) {
        return "{\"kind\":\"heartbeat\",\"complete\":true,\"time\":" + time + "}";
    }

    private ProducerRecord<String, String> message(int partition, @Nullable String line) {
        return new ProducerRecord<>(topic, partition, "k", line);
    }

    private void send(int partition, @Nullable String line) throws Exception {
        producer.send(message(partition, line)).get();
    }

    private RunningInput read() throws Exception {
        return new RunningInput(Map.of("input", broker.url(topic)), Map.of());
    }

    private RunningInput resume(String savepoint) throws Exception {
        return new RunningInput(Map.of("input", broker.url(topic)), Map.of("execution.state-recovery.path", savepoint));
    }

    @Test
    void shouldGiveABacklogItsOwnTimesAndThenFollowTheWallClock() throws Exception {
        broker.createTopic(topic, 3);
        int lines = 10_000;
        for (int i = 0; i < lines; i++) {
            producer.send(message(i % 50 == 0 ? 1 : 0, node(PAST + i * 1000L)));
        }
        producer.flush();
        try (RunningInput input = read()) {
            input.awaitThePresent();
            input.awaitPulse(sourceStatus -> sourceStatus.state() == SourceState.LIVE);

            assertThat(input.nodes())
                    .hasSize(lines)
                    .allMatch(seen ->
                            seen.time() == seen.update().node().stamp().time().toEpochMilli());
            assertThat(input.all()).allMatch(seen -> seen.time() > seen.watermark());
            assertThat(input.sourceStatuses().get(0).state()).isEqualTo(SourceState.CATCHING_UP);
            assertThat(input.all().stream()
                            .dropWhile(seen -> seen.update().sourceStatus() == null
                                    || seen.update().sourceStatus().state() != SourceState.LIVE))
                    .allMatch(seen -> seen.update().sourceStatus() != null);
        }
    }

    @Test
    void shouldRejectABadLineSkipATombstoneAndTimeALineByItsMessage() throws Exception {
        broker.createTopic(topic, 2);
        send(1, node(PAST));
        send(1, "{\"kind\": hunter2");
        send(1, null);
        producer.send(new ProducerRecord<>(topic, 1, PAST + 5, "k", "{\"kind\":\"node\",\"node\":\"n\"}"))
                .get();
        try (RunningInput input = read()) {
            input.awaitThePresent();

            assertThat(input.nodes()).extracting(Seen::time).containsExactly(PAST, PAST + 5);
            assertThat(input.all().stream().map(seen -> seen.update().reject()).filter(Objects::nonNull))
                    .singleElement()
                    .satisfies(reject -> {
                        assertThat(reject.source()).isEqualTo("kafka:" + topic + "/1");
                        assertThat(reject.position()).isEqualTo(1);
                        assertThat(reject.cause()).doesNotContain("hunter2");
                    });
        }
    }

    @Test
    void shouldPassMarkersAndAbortedMessagesButWaitForAnOpenTransaction() throws Exception {
        broker.createTopic(topic, 1);
        try (KafkaProducer<String, String> writer =
                broker.producer(Map.of("transactional.id", topic, "transaction.timeout.ms", "600000"))) {
            writer.initTransactions();
            writer.beginTransaction();
            writer.send(message(0, node(PAST))).get();
            writer.commitTransaction();
            writer.beginTransaction();
            writer.send(message(0, node(PAST + 1))).get();
            writer.abortTransaction();
            try (RunningInput input = read()) {
                input.awaitThePresent();
                assertThat(input.nodes()).extracting(Seen::time).containsExactly(PAST);

                writer.beginTransaction();
                writer.send(message(0, node(PAST + 2))).get();
                long written = System.currentTimeMillis();
                SourceStatus held = input.awaitPulse(sourceStatus ->
                        sourceStatus.state() == SourceState.CATCHING_UP && sourceStatus.lastHeard() > written);
                assertThat(held.problem()).isEqualTo("a transaction stays open in partition 0");
                assertThat(input.watermark()).isLessThanOrEqualTo(written);

                writer.commitTransaction();
                input.awaitThePresent();
                assertThat(input.nodes()).hasSize(2);
            }
        }
    }

    @Test
    void shouldReadEachMessageOnceWhateverTheParallelismBeforeAndAfterASavepoint(@TempDir Path savepoints)
            throws Exception {
        int partitions = 4;
        broker.createTopic(topic, partitions);
        Map<String, String> flink = new HashMap<>();
        long next = PAST;
        for (int readers : List.of(2, 3, 1, 3)) {
            List<Long> times = new ArrayList<>();
            for (int i = 0; i < 5 * partitions; i++) {
                times.add(next++);
                send(i % partitions, node(times.get(i)));
            }
            flink.put("parallelism.default", Integer.toString(readers));
            try (RunningInput input = new RunningInput(Map.of("input", broker.url(topic)), flink)) {
                input.awaitThePresent();

                assertThat(input.nodes())
                        .allMatch(seen -> seen.time() > seen.watermark())
                        .extracting(seen -> seen.update().node().stamp().time().toEpochMilli())
                        .containsExactlyInAnyOrderElementsOf(times);
                assertThat(input.awaitPulse(status -> status.state() == SourceState.LIVE)
                                .gaps())
                        .isZero();
                flink.put("execution.state-recovery.path", input.stop(savepoints));
            }
        }
    }

    @Test
    void shouldCountABusyTopicAsLive() throws Exception {
        broker.createTopic(topic, 2);
        ScheduledExecutorService writer = Executors.newSingleThreadScheduledExecutor();
        try {
            writer.scheduleAtFixedRate(() -> producer.send(message(0, node(PAST))), 0, 2, TimeUnit.MILLISECONDS);
            try (RunningInput input = read()) {
                input.awaitThePresent();
                input.awaitPulse(sourceStatus -> sourceStatus.state() == SourceState.LIVE);
                assertThat(input.nodes()).isNotEmpty();
            }
        } finally {
            writer.shutdown();
        }
    }

    @Test
    void shouldSayThatTheTopicIsMissingAndFindItAndItsNewPartitions() throws Exception {
        try (RunningInput input = read();
                Admin admin = broker.admin()) {
            SourceStatus missing = input.awaitPulse(sourceStatus -> sourceStatus.state() == SourceState.STALE);
            assertThat(missing.problem()).isEqualTo("the topic does not exist");
            assertThat(missing.lastHeard()).isNull();
            assertThat(input.watermark()).isNegative();

            broker.createTopic(topic, 1);
            input.awaitThePresent();
            admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(2)))
                    .all()
                    .get();
            send(1, node(PAST));
            input.awaitThePresent();
            assertThat(input.nodes()).singleElement().matches(seen -> seen.time() > seen.watermark());
        }
    }

    @Test
    void shouldSayThatThePasswordIsRefused() throws Exception {
        Map<String, String> options = Map.of(
                "input",
                "kafka://" + broker.guardedServers() + "/" + topic,
                "kafka.propertiesFile",
                credentials.clientFile("hunter2").toString());
        try (RunningInput input = new RunningInput(options, Map.of())) {
            SourceStatus refused = input.awaitPulse(sourceStatus ->
                    sourceStatus.problem() != null && sourceStatus.problem().contains("Authentication failed"));
            assertThat(refused.state()).isEqualTo(SourceState.STALE);
            assertThat(refused.problem()).doesNotContain("hunter2");
        }
    }

    @Test
    void shouldHoldTheWatermarkWhileTheBrokerIsAway() throws Exception {
        broker.createTopic(topic, 1);
        try (RunningInput input = read()) {
            input.awaitThePresent();
            broker.stop();
            long stopped = System.currentTimeMillis();
            try {
                SourceStatus stale = input.awaitPulse(sourceStatus -> sourceStatus.state() == SourceState.STALE);
                assertThat(stale.problem()).startsWith("the brokers do not answer");
                assertThat(stale.lastHeard()).isLessThanOrEqualTo(stopped);
                assertThat(input.watermark()).isLessThan(stopped);
            } finally {
                broker.resume();
            }
            assertThat(input.awaitPulse(sourceStatus -> sourceStatus.state() == SourceState.LIVE)
                            .problem())
                    .isNull();
        }
    }

    private void deleteBefore(int partition, long offset) throws Exception {
        try (Admin admin = broker.admin()) {
            admin.deleteRecords(Map.of(new TopicPartition(topic, partition), RecordsToDelete.beforeOffset(offset)))
                    .all()
                    .get();
        }
    }

    @Test
    void shouldResumeItsClockAndHeartbeatsAndNoticeMessagesThatExpired(@TempDir Path savepoints) throws Exception {
        broker.createTopic(topic, 1);
        send(0, resent(PAST));
        send(0, heartbeat(PAST));
        String savepoint;
        long watermark;
        try (RunningInput input = read()) {
            assertThat(input.awaitLive().edit().gainedAt(null).build())
                    .isEqualTo(SourceStatus.of("kafka:" + topic, SourceState.LIVE)
                            .lastHeard(PAST)
                            .completeTo(PAST)
                            .keepsTimes(true)
                            .build());
            watermark = input.watermark();
            savepoint = input.stop(savepoints);
        }
        send(0, node(PAST + 1));
        send(0, node(PAST + 2));
        deleteBefore(0, 3);

        try (RunningInput input = resume(savepoint)) {
            SourceStatus resumed = input.awaitLive();
            await().atMost(RunningInput.PATIENCE).until(() -> !input.nodes().isEmpty());
            assertThat(input.nodes()).singleElement().matches(seen -> seen.time() > watermark);
            assertThat(resumed.completeTo()).isEqualTo(PAST);
            assertThat(resumed.gaps()).isOne();

            long sent = System.currentTimeMillis();
            send(0, heartbeat(sent));
            SourceStatus heard = input.awaitPulse(sourceStatus -> sourceStatus.completeTo() == sent);
            assertThat(heard.lastHeard()).isGreaterThanOrEqualTo(sent);
            assertThat(heard.incomplete()).isTrue();

            send(0, resent(sent + 1));
            assertThat(input.awaitPulse(sourceStatus -> !sourceStatus.incomplete())
                            .gaps())
                    .isOne();
        }
    }

    @ParameterizedTest(name = "sent again after {0} ms: incomplete {1}")
    @CsvSource({"1000, true", "3000, true", "3700000, false"})
    void shouldCountATrimmedTopicAsALossUntilItWasAllSentAgain(long resentAfter, boolean incomplete) throws Exception {
        broker.createTopic(topic, 2);
        long began = System.currentTimeMillis() - 7_200_000;
        for (long time : List.of(began, began + 2_000)) {
            producer.send(new ProducerRecord<>(topic, 1, time, "k", node(time))).get();
        }
        producer.send(new ProducerRecord<>(topic, 0, began + resentAfter, "k", resent(began + resentAfter)))
                .get();
        deleteBefore(1, 1);

        try (RunningInput input = read()) {
            input.awaitLive();
            long opened = System.currentTimeMillis();
            // A later heartbeat is confirmed no sooner than the first.
            send(0, heartbeat(opened));
            SourceStatus live = input.awaitPulse(status -> Objects.equals(status.completeTo(), opened));

            assertThat(live.gaps()).isOne();
            assertThat(live.incomplete()).isEqualTo(incomplete);
        }
    }

    @Test
    void shouldHoldTheClockAtTheLastUpdateOfASenderOfHeartbeats() throws Exception {
        broker.createTopic(topic, 2);
        try (RunningInput input = read()) {
            input.awaitThePresent();
            long sent = System.currentTimeMillis();
            send(0, heartbeat(sent));
            input.awaitPulse(status -> Objects.equals(status.completeTo(), sent));
            send(1, node(sent + 1));
            await().atMost(RunningInput.PATIENCE).until(() -> !input.nodes().isEmpty());
            long last = input.nodes().get(0).time();

            send(1, "not JSON");
            send(1, "{\"kind\":\"disruption\",\"request\":\"r\",\"job\":\"j\",\"changes\":[{\"instance\":0}]}");
            send(0, heartbeat(sent));
            input.awaitPulse(status -> input.watermark() >= last);
            input.awaitLive();
            assertThat(input.awaitLive().lastHeard()).isLessThanOrEqualTo(last);
            assertThat(input.all()).anyMatch(seen -> seen.update().disruption() != null);
            assertThat(input.watermark()).isEqualTo(last);

            long later = System.currentTimeMillis();
            send(0, heartbeat(later));
            input.awaitPulse(status -> input.watermark() >= later);
        }
    }

    @Test
    void shouldLetNoHeartbeatVouchForTheFuture() throws Exception {
        broker.createTopic(topic, 1);
        send(0, heartbeat(System.currentTimeMillis() + 240_000));
        try (RunningInput input = read()) {
            assertThat(input.awaitLive().completeTo()).isLessThanOrEqualTo(System.currentTimeMillis());
        }
    }

    @Test
    void shouldCountASlowSendersMessagesFromTheirWritingAfterARestart(@TempDir Path savepoints) throws Exception {
        broker.createTopic(topic, 1);
        String savepoint;
        try (RunningInput input = read();
                Admin admin = broker.admin()) {
            input.awaitThePresent();
            savepoint = input.stop(savepoints);
            admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(3)))
                    .all()
                    .get();
        }
        long written = TopicClock.step(System.currentTimeMillis()) + 2 * TopicClock.STEP_MILLIS;
        try (KafkaProducer<String, String> sender = broker.producer()) {
            await().until(() -> System.currentTimeMillis() >= written);
            for (int partition = 0; partition < 3; partition++) {
                sender.send(new ProducerRecord<>(topic, partition, written, "k", node(written - 180_000)))
                        .get();
            }
        }
        try (RunningInput input = new RunningInput(
                Map.of("input", broker.url(topic)),
                Map.of("execution.state-recovery.path", savepoint, "parallelism.default", "3"))) {
            input.awaitThePresent();

            assertThat(input.nodes()).extracting(Seen::time).containsExactly(written, written, written);
        }
    }

    @Test
    void shouldPauseThePartitionsThatAreAheadOfAnOpenTransaction() throws Exception {
        broker.createTopic(topic, 3);
        int perPartition = 20_000;
        String padding = " ".repeat(2_000);
        try (KafkaProducer<String, String> sender = broker.producer(Map.of("batch.size", "500000"));
                KafkaProducer<String, String> blocker =
                        broker.producer(Map.of("transactional.id", topic, "transaction.timeout.ms", "600000"))) {
            blocker.initTransactions();
            blocker.beginTransaction();
            blocker.send(message(0, node(PAST))).get();
            for (int i = 0; i < 2 * perPartition; i++) {
                sender.send(message(1 + i % 2, node(PAST + i) + padding));
            }
            sender.flush();
            try (RunningInput input = read()) {
                for (int pulse = 0; pulse < 3; pulse++) {
                    input.awaitPulse(status -> "a transaction stays open in partition 0".equals(status.problem()));
                }
                assertThat(input.nodes()).isNotEmpty().hasSizeLessThan(perPartition);

                blocker.commitTransaction();
                input.awaitThePresent();
                assertThat(input.nodes()).hasSize(2 * perPartition + 1);
            }
        }
    }

    private void recreate(int partitions) throws Exception {
        try (Admin admin = broker.admin()) {
            admin.deleteTopics(List.of(topic)).all().get();
        }
        broker.createTopic(topic, partitions);
    }

    /** Each time with a new producer, since an old one would go on with the deleted topic's sequence numbers. */
    private void sendNodes(int partition, int count) throws Exception {
        try (KafkaProducer<String, String> sender = broker.producer()) {
            for (int i = 0; i < count; i++) {
                sender.send(message(partition, node(PAST + i))).get();
            }
        }
    }

    @Test
    void shouldReadARecreatedTopicFromItsStartWhateverItsOffsetsAndPartitions(@TempDir Path savepoints)
            throws Exception {
        broker.createTopic(topic, 3);
        sendNodes(0, 2);
        sendNodes(2, 2);
        String savepoint;
        try (RunningInput input = read()) {
            input.awaitThePresent();
            savepoint = input.stop(savepoints);
        }
        recreate(1);
        sendNodes(0, 5);

        try (RunningInput input = resume(savepoint)) {
            input.awaitThePresent();
            assertThat(input.nodes()).hasSize(5);
            assertThat(input.awaitPulse(status -> status.state() == SourceState.LIVE)
                            .gaps())
                    .isOne();

            // While it runs, and with the partition that was gone.
            recreate(3);
            input.awaitPulse(status -> status.gaps() >= 2 && status.state() == SourceState.LIVE);
            sendNodes(0, 1);
            sendNodes(2, 3);
            input.awaitThePresent();
            assertThat(input.nodes()).hasSize(9).allMatch(seen -> seen.time() > seen.watermark());
        }
    }

    @Test
    void shouldApplyATimeMoreThanFiveMinutesAheadAtTheClockAndSaySo() throws Exception {
        broker.createTopic(topic, 1);
        Instant now = Instant.now();
        long slightlyAhead = now.plus(Duration.ofMinutes(4)).toEpochMilli();
        send(0, node(PAST));
        send(0, node(now.plus(Duration.ofDays(3650)).toEpochMilli()));
        send(0, node(PAST + 5));
        send(0, node(slightlyAhead));
        try (RunningInput input = read()) {
            input.awaitThePresent();

            assertThat(input.nodes())
                    .extracting(seen -> seen.update().node().stamp().time().toEpochMilli())
                    .containsExactly(PAST, PAST, PAST + 5, slightlyAhead);
            assertThat(input.nodes())
                    .extracting(Seen::time)
                    .startsWith(PAST, PAST, PAST + 5)
                    .allMatch(time -> time <= System.currentTimeMillis());
            assertThat(input.all().stream().map(seen -> seen.update().reject()).filter(Objects::nonNull))
                    .singleElement()
                    .matches(reject -> reject.position() == 1 && reject.cause().contains("in the future"));
        }
    }
}
