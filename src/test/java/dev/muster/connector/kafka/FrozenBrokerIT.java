package dev.muster.connector.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.config.Settings;
import dev.muster.job.MusterJob;
import dev.muster.log.read.OutputReader;
import dev.muster.log.row.SourcesRow;
import dev.muster.testing.Child;
import dev.muster.testing.KafkaCluster;
import dev.muster.testing.Replay;
import dev.muster.view.DirectAccess;
import dev.muster.view.drain.DrainAnswer;
import dev.muster.view.drain.DrainCheck;
import dev.muster.view.drain.DrainOptions;
import dev.muster.view.drain.NodeSelection;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** One of three brokers accepts connections and answers nothing. Its partitions get other leaders. */
class FrozenBrokerIT {
    /** Each client begins with a broker of its own choosing, so it takes several for one to choose the frozen one. */
    private static final int CHECKS = 8;

    @Test
    void shouldGoOnWithTheOtherTwo() throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        try (KafkaCluster kafka = KafkaCluster.start(Map.of("num.partitions", "3"))) {
            kafka.createTopic("in", List.of(List.of(1, 2, 3), List.of(KafkaCluster.VICTIM, 1, 2)));
            try (KafkaProducer<String, String> producer = kafka.broker().producer()) {
                for (String update :
                        List.of("{'kind':'node','node':'n'}", "{'kind':'job','job':'j','groups':[{'count':0}]}")) {
                    producer.send(new ProducerRecord<>("in", "key", update.replace('\'', '"')))
                            .get();
                }
            }
            Settings settings = Settings.read(
                    null, Map.of("input", kafka.url("in"), "output", kafka.url("out"), "from", kafka.url("out")));
            StreamExecutionEnvironment env = Replay.environment().enableCheckpointing(1000);
            MusterJob.wire(env, settings);
            JobClient job = env.executeAsync();
            try (OutputReader following = OutputReader.open(settings, OutputReader.STATE, Child.PATIENCE)) {
                awaitThePresent(following);

                kafka.freezeVictim();
                kafka.awaitVictimFenced();

                DrainOptions options = new DrainOptions(false, false, false, List.of(), false, false, Child.PATIENCE);
                NodeSelection node = new NodeSelection(List.of("n"), null, null);
                List<Future<DrainAnswer>> answers = Stream.generate(() -> threads.submit(() -> {
                            try (DirectAccess output = new DirectAccess(settings)) {
                                return new DrainCheck(output, node, options).answer();
                            }
                        }))
                        .limit(CHECKS)
                        .toList();
                // Like that of serve, this reader knew the frozen broker as a leader.
                awaitThePresent(following);
                for (Future<DrainAnswer> answer : answers) {
                    assertThat(answer.get().verdict()).as("%s", answer.get()).isEqualTo(DrainAnswer.Verdict.SAFE);
                }
            } finally {
                job.cancel().get();
            }
        } finally {
            threads.shutdownNow();
        }
    }

    private static void awaitThePresent(OutputReader reader) {
        Instant now = Instant.now();
        await().atMost(Child.PATIENCE)
                .pollInterval(Child.BACKING_OFF)
                .pollInSameThread()
                .ignoreException(IOException.class)
                .until(() -> {
                    SourcesRow source = reader.read().clusters().get(0).source();
                    return source != null
                            && source.asOf() != null
                            && source.asOf().isAfter(now);
                });
    }
}
