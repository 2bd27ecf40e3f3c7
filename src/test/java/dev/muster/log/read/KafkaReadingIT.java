package dev.muster.log.read;

import static dev.muster.view.Given.END;
import static dev.muster.view.Given.live;
import static dev.muster.view.Given.reading;
import static dev.muster.view.Given.service;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.Row;
import dev.muster.testing.Child;
import dev.muster.testing.KafkaBroker;
import dev.muster.testing.SharedBroker;
import dev.muster.view.WrittenOutput;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class KafkaReadingIT {
    private static final WrittenOutput EAST = new WrittenOutput(Path.of(""), "east", 1);
    private static final WrittenOutput WEST = new WrittenOutput(Path.of(""), "west", 7);

    @SharedBroker
    private static KafkaBroker broker;

    private static KafkaProducer<String, String> producer;

    private final String prefix = KafkaBroker.unique("out");
    private OutputReader reader;

    @BeforeAll
    static void startProducer() {
        producer = broker.producer();
    }

    @AfterAll
    static void stopProducer() {
        producer.close();
    }

    @BeforeEach
    void open() throws Exception {
        broker.createTopic(prefix + ".sources", 1);
        broker.createTopic(prefix + ".job-stats", 3);
        reader = OutputReader.open(reading(broker.url(prefix)), OutputReader.STATE, Duration.ofMinutes(10));
        send(producer, EAST, live(), EAST.json(live(), END));
    }

    @AfterEach
    void close() {
        reader.close();
    }

    private void send(KafkaProducer<String, String> through, WrittenOutput cluster, Row row, String value)
            throws Exception {
        through.send(new ProducerRecord<>(
                        prefix + "." + row.streamName(),
                        0,
                        cluster.header(row, END).key(),
                        value))
                .get();
    }

    private void send(WrittenOutput cluster, Row row) throws Exception {
        send(producer, cluster, row, cluster.json(row, END));
    }

    private static Collection<JobStatsRow> jobs(Snapshot snapshot, int cluster) {
        return snapshot.clusters().get(cluster).rows().jobs().values();
    }

    @Test
    void shouldFollowTheHighestSeqOfEachClusterAndCreateNoTopic() throws Exception {
        JobStatsRow last = service("web", 2, 1, 1);
        String lowerSeq = EAST.json(service("web", 2, 0, 1), END);
        send(EAST, service("web", 2, 2, 1));
        send(EAST, service("gone", 1, 1, 0));
        assertThat(jobs(reader.read(), 0)).hasSize(2);

        send(EAST, last);
        send(producer, EAST, last, lowerSeq);
        send(producer, EAST, service("gone", 1, 1, 0), null);
        send(WEST, live());
        send(WEST, service("web", 5, 5, 1));

        Snapshot snapshot = reader.read();
        assertThat(snapshot.clusters()).extracting(Cluster::name).containsExactly("east", "west");
        assertThat(jobs(snapshot, 0)).containsExactly(last);
        assertThat(jobs(snapshot, 1)).containsExactly(service("web", 5, 5, 1));
        try (var admin = broker.admin()) {
            assertThat(admin.listTopics().names().get()).doesNotContain(prefix + ".client-status");
        }
    }

    @Test
    void shouldDoubtRowsThatAnOpenTransactionHidesAndNeverShowAnAbortedOne() throws Exception {
        try (KafkaProducer<String, String> other =
                broker.producer(Map.of("transactional.id", prefix, "transaction.timeout.ms", "600000"))) {
            other.initTransactions();
            other.beginTransaction();
            send(other, EAST, service("aborted", 1, 1, 0), EAST.json(service("aborted", 1, 1, 0), END));
            send(EAST, service("web", 2, 0, 1));

            Snapshot hidden = reader.read(OutputReader.STATE, Duration.ofMinutes(10), Duration.ofMillis(300));
            assertThat(jobs(hidden, 0)).isEmpty();
            assertThat(hidden.doubt()).contains("open Kafka transaction");

            other.abortTransaction();
        }
        Snapshot snapshot = reader.read();
        assertThat(jobs(snapshot, 0)).containsExactly(service("web", 2, 0, 1));
        assertThat(snapshot.doubt()).isNull();
    }

    @Test
    void shouldDoubtADamagedMessageUntilItsKeyIsWrittenAgain() throws Exception {
        send(producer, EAST, service("web", 1, 1, 0), "not json");
        assertThat(reader.read().doubt()).contains("east/default/web");

        send(EAST, service("web", 1, 1, 0));
        assertThat(reader.read().doubt()).isNull();
    }

    @Test
    void shouldStartAgainWhenATopicIsMadeAnew() throws Exception {
        send(EAST, service("old", 1, 1, 0));
        assertThat(jobs(reader.read(), 0)).hasSize(1);

        try (var admin = broker.admin()) {
            admin.deleteTopics(List.of(prefix + ".job-stats")).all().get();
        }
        broker.createTopic(prefix + ".job-stats", 3);
        send(EAST, service("a", 1, 1, 0));
        send(EAST, service("b", 1, 1, 0));

        await().atMost(Child.PATIENCE)
                .ignoreException(IOException.class)
                .untilAsserted(() -> assertThat(jobs(reader.read(), 0))
                        .extracting(JobStatsRow::job)
                        .containsExactlyInAnyOrder("a", "b"));
    }
}
