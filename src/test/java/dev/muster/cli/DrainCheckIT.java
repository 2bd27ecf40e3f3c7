package dev.muster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.KafkaBroker;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.NomadCluster;
import dev.muster.testing.NomadJob;
import dev.muster.testing.Tools;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The drain check against a running Muster, with a real Nomad or a real Kafka. */
class DrainCheckIT {
    /** The third node that a replacement needs does not exist, so the job stays short once a drain has begun. */
    private static final String JOB = NomadJob.service("web", 2)
            .inJob("meta { muster_max_unavailable = \"1\" }")
            .inJob("constraint { distinct_hosts = true }")
            .healthyAfter("1s")
            .hcl();

    @TempDir
    Path scratch;

    private Path output() {
        return scratch.resolve("out");
    }

    private Called check(String... nodes) {
        return ask(output(), nodes);
    }

    private static Called ask(Object from, String... nodes) {
        return Called.call(
                new DrainCheckCommand(),
                from,
                Stream.concat(Stream.of("--timeout", "2m"), Stream.of(nodes)).toArray(String[]::new));
    }

    @Test
    void shouldFollowARealClusterAndAnswerUnknownOnceMusterStops() {
        String listen = "127.0.0.1:" + Tools.freePort();
        try (NomadCluster nomad = NomadCluster.builder().clients("a", "b").start();
                MusterProcess muster = MusterProcess.start(
                        "run",
                        "--nomad",
                        nomad.url(),
                        "--output",
                        output().toString(),
                        "--serve",
                        "--listen",
                        listen)) {
            nomad.submit(JOB);
            nomad.awaitDeployed("web");
            muster.await("its output", () -> Files.isDirectory(output().resolve("sources")));

            // The check waits for fresh rows by itself, so nothing here is asked twice.
            assertThat(check("a"))
                    .matches(called -> called.exit() == 0 && called.out().contains("2 -> 1"));
            assertThat(check(nomad.nodeId("b"))).matches(called -> called.exit() == 0);
            assertThat(check("a", "b"))
                    .matches(called -> called.exit() == 1 && called.out().contains("default/web"));

            nomad.cli("node", "drain", "-enable", "-yes", "-detach", nomad.nodeId("a"));
            assertThat(List.of(ask("http://" + listen, "b"), check("b")))
                    .allMatch(called -> called.exit() == 1 && called.out().contains("default/web"));

            nomad.cli("node", "drain", "-disable", "-yes", nomad.nodeId("a"));
            muster.await("the job to recover", () -> check("b").exit() == 0);
            muster.kill();
            assertThat(Called.call(new DrainCheckCommand(), output(), "--timeout", "3s", "b"))
                    .matches(called -> called.exit() == 3);
        }
    }

    @Test
    void shouldSeeWhatWasSentJustBeforeItAskedThroughExactlyOnceKafka() throws Exception {
        Path config = Files.writeString(scratch.resolve("muster.yaml"), "delivery: exactly-once");
        try (KafkaBroker broker = KafkaBroker.start();
                KafkaProducer<String, String> producer = broker.producer()) {
            broker.createTopic("updates", 1);
            Supplier<Called> check = () -> ask(broker.url("out"), "a");
            try (MusterProcess muster = MusterProcess.start(
                            "run",
                            "--input",
                            broker.url("updates"),
                            "--output",
                            broker.url("out"),
                            "--config",
                            config.toString(),
                            "-D",
                            "execution.checkpointing.interval=1s");
                    Served served = Served.from(broker.url("out"))) {
                send(producer, """
                        {"kind": "job", "job": "web", "groups": [{"name": "default", "count": 2, "maxUnavailable": 1}]}
                        {"kind": "task", "job": "web", "task": "t0", "instance": 0, "node": "a", "state": "running"}
                        {"kind": "task", "job": "web", "task": "t1", "instance": 1, "node": "b", "state": "running"}
                        """);
                assertThat(check.get().exit()).as("%s", muster).isZero();

                send(producer, """
                        {"kind": "disruption", "request": "r1", "job": "web", "changes": [{"instance": 1, "reason": "maintenance"}]}
                        """);
                assertThat(List.of(ask(served.url(), "a"), check.get()))
                        .allMatch(called -> called.exit() == 1 && called.out().contains("1 reserved"));
            }
            broker.stop();
            assertThat(check.get())
                    .matches(called -> called.exit() == 3 && called.out().contains("cannot read Kafka"));
        }
    }

    private static void send(KafkaProducer<String, String> producer, String lines) throws Exception {
        for (String line : lines.lines().toList()) {
            producer.send(new ProducerRecord<>("updates", "web", line)).get();
        }
    }
}
