package dev.muster.connector.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.config.Settings;
import dev.muster.job.MusterJob;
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
import java.util.stream.IntStream;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** At-least-once output that has run ahead of the state from which the job resumes, as it has after any crash. */
class LeftoversIT {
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
                String line = "{" + fields + ",'time':" + (System.currentTimeMillis() - 1000) + "}";
                producer.send(new ProducerRecord<>(topic, key, line.replace('\'', '"')))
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
