package dev.muster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.log.row.DecisionRow;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRow;
import dev.muster.testing.KafkaBroker;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.NomadCluster;
import dev.muster.testing.NomadJob;
import dev.muster.testing.Output;
import dev.muster.testing.Replay;
import dev.muster.testing.SharedBroker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A running Muster whose Kafka topic holds other things than its own format's updates. */
class LiveInputsIT {
    private static final String JOB =
            NomadJob.service("web", 2).healthyAfter("1s").hcl();

    @SharedBroker
    private static KafkaBroker broker;

    private final String topic = KafkaBroker.unique("in");

    @TempDir
    Path folder;

    private Output output() {
        return Output.of(folder.resolve("out"));
    }

    private boolean sourcesAre(SourceState state) {
        return output().rows(SourcesRow.class).stream().anyMatch(row -> row.state() == state);
    }

    @Test
    void shouldAnswerRequestsFromKafkaWithWhatNomadSaysAndRetryWithoutNomad() throws Exception {
        try (KafkaProducer<String, String> producer = broker.producer();
                NomadCluster nomad = NomadCluster.builder().clients("a").start()) {
            broker.createTopic(topic, 2);
            nomad.submit(JOB);
            nomad.awaitDeployed("web");
            try (MusterProcess muster = MusterProcess.start(
                    "run",
                    "--nomad",
                    nomad.url(),
                    "--input",
                    broker.url(topic),
                    "--output",
                    folder.resolve("out").toString())) {
                muster.await("both sources", () -> sourcesAre(SourceState.LIVE));

                assertThat(ask(muster, producer, "first", 0).allowed()).containsExactly(0);
                assertThat(ask(muster, producer, "second", 1).denied()).containsExactly(1);

                nomad.stopServer();
                muster.await("the loss of Nomad", () -> sourcesAre(SourceState.STALE));
                assertThat(ask(muster, producer, "third", 0).retry()).containsExactly(0);
            }
        }
    }

    private DecisionRow ask(MusterProcess muster, KafkaProducer<String, String> producer, String request, int instance)
            throws Exception {
        String line = """
                {"kind":"disruption","request":"%s","job":"web","group":"main","changes":[{"instance":%d,"reason":"maintenance"}]}""";
        producer.send(new ProducerRecord<>(topic, "web", line.formatted(request, instance)))
                .get();
        Supplier<Optional<DecisionRow>> answer = () -> output().rows(DecisionRow.class).stream()
                .filter(row -> row.request().equals(request))
                .findFirst();
        muster.await("the answer to " + request, () -> answer.get().isPresent());
        return answer.get().orElseThrow();
    }

    @Test
    void shouldReadAuroraArmadaAndPelotonFromKafkaAsFromFiles() throws Exception {
        // The samples are old, and at the end of the topic the clock jumps to the present.
        String settings = "retention: 30000d";
        List<String> lines = Stream.of("aurora", "armada", "peloton")
                .flatMap(name -> Replay.resource("schedulers/" + name + ".ndjson.gz").stream())
                .toList();
        try (KafkaProducer<String, String> producer = broker.producer()) {
            broker.createTopic(topic, 1);
            for (String line : lines) {
                producer.send(new ProducerRecord<>(topic, line)).get();
            }
            try (MusterProcess muster = MusterProcess.start(
                    "run",
                    "--input",
                    broker.url(topic),
                    "--output",
                    folder.resolve("out").toString(),
                    "--config",
                    Files.writeString(folder.resolve("muster.yaml"), settings).toString())) {
                muster.await("the end of the topic", () -> sourcesAre(SourceState.LIVE));
                assertThat(muster.interrupt()).isZero();
            }
        }

        Output replayed = Replay.run(lines, settings);
        assertThat(output().rows("rejects")).isEmpty();
        for (String stream : List.of("job-stats", "client-status", "runs", "parent-stats")) {
            assertThat(output().bodies(stream)).as(stream).isNotEmpty().isEqualTo(replayed.bodies(stream));
        }
    }
}
