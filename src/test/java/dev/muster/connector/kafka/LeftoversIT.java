package dev.muster.connector.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.config.Settings;
import dev.muster.job.MusterJob;
import dev.muster.log.read.Cluster;
import dev.muster.log.row.Row;
import dev.muster.log.row.StreamName;
import dev.muster.log.row.ViolationRow;
import dev.muster.testing.Child;
import dev.muster.testing.KafkaBroker;
import dev.muster.testing.Replay;
import dev.muster.testing.SharedBroker;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** At-least-once output that holds messages of another run: a crashed one, or a zombie that writes on. */
class LeftoversIT {
    private static final StreamName[] CORRECTED = {
        StreamName.JOB_STATS,
        StreamName.CLIENT_STATUS,
        StreamName.NODE_STATUS,
        StreamName.SLA_VIOLATIONS,
        StreamName.RUNS
    };

    @SharedBroker
    private static KafkaBroker broker;

    private final String topic = KafkaBroker.unique("in");
    private final String prefix = KafkaBroker.unique("out");
    private final Written output = new Written(broker, prefix);
    private JobClient job;

    @BeforeEach
    void createTopic() throws Exception {
        broker.createTopic(topic, 3);
    }

    @AfterEach
    void stop() throws Exception {
        job.cancel().get();
    }

    private void start(Map<String, String> flink) throws Exception {
        StreamExecutionEnvironment env = Replay.environment().enableCheckpointing(500);
        MusterJob.wire(
                env,
                Settings.read(
                        null,
                        Map.of(
                                "input", broker.url(topic),
                                "output", broker.url(prefix),
                                "parallelism", 2,
                                "rules.node-down", Map.of("for", "0s", "clearAfter", "0s"),
                                "flink", flink)));
        job = env.executeAsync();
        // Twice, because the job may start after the first wait has begun.
        awaitThePresent();
        awaitThePresent();
    }

    private void awaitThePresent() {
        Instant now = Instant.now();
        await().atMost(Child.PATIENCE).pollInterval(Child.BACKING_OFF).until(() -> output.isCompleteTo(now));
    }

    /** Sends as one who is a second late, so that a live run and a backlog give different clock times. */
    private void send(String key, List<String> updates) throws Exception {
        try (KafkaProducer<String, String> producer = broker.producer()) {
            for (String fields : updates) {
                long time = System.currentTimeMillis() - 1000;
                String line = "{" + fields + ",'time':" + time + "}";
                producer.send(new ProducerRecord<>(topic, null, time, key, line.replace('\'', '"')))
                        .get();
            }
        }
    }

    private static List<String> tasks(String job, int count, String fields) {
        return IntStream.range(0, count)
                .mapToObj(
                        i -> "'kind':'task','job':'%s','task':'t%d',%s".formatted(job, i, fields.replace("#", "" + i)))
                .toList();
    }

    /** Writes messages again as they are, like a run that lags behind. */
    private void resend(List<ConsumerRecord<String, String>> messages) throws Exception {
        try (KafkaProducer<String, String> producer = broker.producer()) {
            for (ConsumerRecord<String, String> each : messages) {
                producer.send(new ProducerRecord<>(each.topic(), null, each.key(), each.value(), each.headers()))
                        .get();
            }
        }
    }

    private List<ConsumerRecord<String, String>> messages(StreamName... streams) {
        return Stream.of(streams)
                .flatMap(stream -> broker.read(prefix + "." + stream).stream())
                .toList();
    }

    private Map<StreamName, Map<String, Row>> current() {
        return Stream.of(CORRECTED).collect(Collectors.toMap(stream -> stream, output::current));
    }

    private void awaitCurrent(Map<StreamName, Map<String, Row>> expected) {
        await().atMost(Child.PATIENCE)
                .pollInterval(Child.BACKING_OFF)
                .untilAsserted(() -> assertThat(current()).isEqualTo(expected));
    }

    @Test
    void shouldUndoAllThatAZombieWritesWithoutARestart(@TempDir Path savepoints) throws Exception {
        start(Map.of());
        send("a", List.of("'kind':'node','node':'a','status':'down'"));
        send("web", tasks("web", 4, "'node':'n#','state':'running'"));
        send("db", List.of("'kind':'job','job':'db','groups':[{'count':0}]"));
        awaitThePresent();
        send("a", List.of("'kind':'node','node':'a'"));
        send("db", List.of("'kind':'job','job':'db','deleted':true"));
        awaitThePresent();
        String savepoint = job.triggerSavepoint(savepoints.toUri().toString(), SavepointFormatType.CANONICAL)
                .get();
        awaitThePresent();
        send("b", List.of("'kind':'node','node':'b','status':'down'"));
        awaitThePresent();
        job.cancel().get();
        // These hold older versions, a tombstone, the firing of an episode that is resolved, and one that the next run
        // will date differently.
        List<ConsumerRecord<String, String>> zombie = messages(CORRECTED).stream()
                .filter(message -> message.value() == null || !message.value().contains("\"resolved\""))
                .toList();
        assertThat(zombie).anyMatch(message -> message.value() == null);
        List<ConsumerRecord<String, String>> sources = messages(StreamName.SOURCES);
        send("web", tasks("web", 4, "'node':'spare','state':'failed'"));
        send("db", List.of("'kind':'job','job':'db','groups':[{'count':0}]"));
        start(Map.of("execution.state-recovery.path", savepoint));
        Map<StreamName, Map<String, Row>> truth = current();
        Cluster before = output.read();

        resend(zombie);
        resend(sources);

        Cluster read = output.read();
        assertThat(read.source().asOf()).isAfterOrEqualTo(before.source().asOf());
        assertThat(read.rows().jobs()).hasSize(2).isEqualTo(before.rows().jobs());
        assertThat(read.rows().placementsOn("n0")).isEmpty();
        assertThat(read.rows().episodes())
                .containsExactlyInAnyOrderElementsOf(before.rows().episodes());
        awaitCurrent(truth);
        assertThat(output.versions(StreamName.SLA_VIOLATIONS).entrySet())
                .filteredOn(episode -> !truth.get(StreamName.SLA_VIOLATIONS).containsKey(episode.getKey()))
                .singleElement()
                .satisfies(orphan -> assertThat(orphan.getValue())
                        .extracting("state")
                        .endsWith(ViolationRow.State.FIRING, ViolationRow.State.RESOLVED));
        assertThat(job.getJobStatus().get()).isEqualTo(JobStatus.RUNNING);
    }

    @Test
    void shouldTakeItsRowsBackFromARunThatStartedLater() throws Exception {
        start(Map.of("restart-strategy.type", "exponential-delay"));
        send("web", tasks("web", 1, "'node':'n','state':'running'"));
        awaitThePresent();
        ConsumerRecord<String, String> older = messages(StreamName.JOB_STATS).get(0);
        send("web", tasks("web", 1, "'node':'n','state':'failed'"));
        awaitThePresent();
        Map<StreamName, Map<String, Row>> truth = current();
        long tomorrow = TimeUnit.MILLISECONDS.toMicros(System.currentTimeMillis()) + TimeUnit.DAYS.toMicros(1);

        try (KafkaProducer<String, String> producer = broker.producer()) {
            String later = older.value().replaceFirst("\"seq\":\\d+", "\"seq\":" + tomorrow);
            producer.send(new ProducerRecord<>(older.topic(), older.key(), later))
                    .get();
        }

        awaitCurrent(truth);
        assertThat(output.read().rows().jobs().values())
                .singleElement()
                .isEqualTo(truth.get(StreamName.JOB_STATS).get(older.key()));
    }

    @Test
    void shouldResolveAndRemoveOnlyWhatTheRestoredJobDoesNotKnow(@TempDir Path savepoints) throws Exception {
        start(Map.of());
        send("a", List.of("'kind':'node','node':'a','status':'down'", "'kind':'node','node':'b','status':'down'"));
        send(
                "db",
                List.of(
                        "'kind':'job','job':'db','groups':[{'count':0}]",
                        "'kind':'disruption','job':'db','request':'r','changes':[{'instance':0,'reason':'maintenance'}]"));
        awaitThePresent();
        send("a", List.of("'kind':'node','node':'a'"));
        awaitThePresent();
        Map<String, Row> episodes = output.current(StreamName.SLA_VIOLATIONS);
        assertThat(episodes.values())
                .extracting("state")
                .containsExactlyInAnyOrder(ViolationRow.State.FIRING, ViolationRow.State.RESOLVED);
        String savepoint = job.triggerSavepoint(savepoints.toUri().toString(), SavepointFormatType.CANONICAL)
                .get();

        awaitThePresent();
        send("web", tasks("web", 20, "'node':'n#','state':'running'"));
        send("api", List.of("'kind':'job','job':'api','groups':[{'count':1}]"));
        send("api", tasks("api", 3, "'instance':0,'state':'failed'"));
        awaitThePresent();
        job.cancel().get();
        assertThat(output.current(StreamName.CLIENT_STATUS)).hasSize(20);
        send("web", tasks("web", 20, "'node':'spare','state':'running'"));
        try (KafkaProducer<String, String> producer = broker.producer()) {
            String ofAnotherCluster = broker.read(prefix + ".job-stats").get(0).value();
            producer.send(new ProducerRecord<>(prefix + ".job-stats", "default2/default/db", ofAnotherCluster))
                    .get();
        }

        start(Map.of("execution.state-recovery.path", savepoint));

        assertThat(output.current(StreamName.CLIENT_STATUS)).containsOnlyKeys("default/default/web/spare");
        assertThat(output.read().rows().jobs().values())
                .hasSize(3)
                .allMatch(output.current(StreamName.JOB_STATS)::containsValue);
        assertThat(output.current(StreamName.JOB_STATS)).hasSize(4).containsKey("default2/default/db");
        assertThat(output.current(StreamName.DISRUPTION_DECISIONS)).hasSize(1);
        Map<String, Row> current = output.current(StreamName.SLA_VIOLATIONS);
        assertThat(current).hasSize(3).containsAllEntriesOf(episodes);
        assertThat(output.versions(StreamName.SLA_VIOLATIONS).entrySet())
                .filteredOn(episode -> !current.containsKey(episode.getKey()))
                .singleElement()
                .satisfies(orphan -> assertThat(orphan.getValue())
                        .extracting("state")
                        .containsExactly(ViolationRow.State.FIRING, ViolationRow.State.RESOLVED));
    }
}
