package dev.muster.bench;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.muster.bench.Arrivals.Sign;
import dev.muster.bench.Traffic.Message;
import dev.muster.bench.workload.InputFormat;
import dev.muster.bench.workload.Stories;
import dev.muster.testing.KafkaBroker;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Sends a fleet's updates to Kafka at a fixed rate, and times each from its scheduled send to a consumer of the job's output.
 *
 * <p>The schedule does not wait for anything, so a stall counts against every update that was due in it.
 */
final class LiveRun {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private static final String SETTINGS =
            """
            kafka:
              properties: %s
            overrides:
              - match: {namespace: %s}
                rules: {availability: {maxUnavailable: 0, for: 0s}}
            """.formatted(new ObjectMapper().valueToTree(PassThrough.PRODUCER).toString(), Traffic.PROBE_NAMESPACE);

    /** The times in milliseconds, and what the job used meanwhile. */
    record Result(Map<Sign, Samples> millis, Usage usage) {}

    private final Lab lab;
    private final long nanosApart;
    private final int warmUp;
    private final int from;
    private final int to;
    private final int end;
    private final List<Message> messages;

    LiveRun(Lab lab) throws IOException {
        this.lab = lab;
        int perSecond = lab.options.rate;
        nanosApart = 1_000_000_000 / perSecond;
        // Sent before and after the measured messages, so that none of them meets an idle job.
        int margin = perSecond;
        warmUp = lab.options.size(30, 8) * perSecond;
        from = warmUp + margin;
        to = from + lab.options.size(30, 6) * perSecond;
        end = to + margin;
        messages = Traffic.of(lab.generate("traffic", Stories.fleet(lab.options.nodes()), InputFormat.MUSTER, end));
    }

    /** Runs one job on a broker of its own, with as many partitions in each topic as it has subtasks. */
    Result run(Contender contender, Backend backend, int parallelism) throws Exception {
        try (KafkaBroker broker = KafkaBroker.start()) {
            return run(broker, contender, backend, parallelism);
        }
    }

    private Result run(KafkaBroker broker, Contender contender, Backend backend, int parallelism) throws Exception {
        Map<String, String> flink = lab.flink(backend, parallelism);
        String input = contender.name() + "-in";
        String output = contender.name() + "-out";
        List<String> outputs = contender == Contender.MUSTER
                ? List.of(output + ".job-stats", output + ".sla-violations")
                : List.of(output);
        broker.createTopic(input, parallelism);
        for (String topic : outputs) {
            broker.createTopic(topic, parallelism);
        }
        Arrivals arrivals = new Arrivals(messages);
        long start;
        Usage usage;
        // G1 is what a Flink cluster runs with.
        try (Worker worker = lab.worker("2g", "-XX:+UseG1GC");
                Listener listener = new Listener(broker.servers(), outputs, arrivals);
                KafkaProducer<String, String> producer =
                        broker.producer(Map.of("linger.ms", "5", "batch.size", "262144"))) {
            worker.start(new Order(
                    contender,
                    InputFormat.MUSTER,
                    broker.url(input),
                    broker.url(output),
                    flink,
                    SETTINGS,
                    lab.profile(contender, "live-" + backend + "-" + parallelism)));
            Lab.progress("%s: warming up", contender);
            // At the full rate cold code would leave the JIT compiler no core to warm it with.
            send(producer, input, messages.subList(0, warmUp), 3 * nanosApart);
            awaitAll(arrivals, warmUp, worker, listener);
            Lab.progress("%s: measuring", contender);
            Usage before = worker.usage();
            start = send(producer, input, messages.subList(warmUp, end), nanosApart);
            usage = worker.usage().since(before);
            awaitAll(arrivals, to, worker, listener);
        }
        Map<Sign, Samples> millis = new EnumMap<>(Sign.class);
        for (Sign sign : Sign.values()) {
            Samples samples = new Samples();
            arrivals.timed(sign, from, to)
                    .forEach(i -> samples.add((arrivals.nanos(sign, i) - start - (i - warmUp) * nanosApart) / 1e6));
            millis.put(sign, samples);
        }
        return new Result(millis, usage);
    }

    /** Returns when the first message was due, by {@link System#nanoTime}. */
    static long send(KafkaProducer<String, String> producer, String topic, List<Message> messages, long nanosApart) {
        long start = System.nanoTime();
        for (int i = 0; i < messages.size(); i++) {
            long due = start + i * nanosApart;
            while (System.nanoTime() - due < 0) {
                LockSupport.parkNanos(1_000_000);
            }
            Message message = messages.get(i);
            // A message that is lost never shows in the output, and that fails the run.
            var unused =
                    producer.send(new ProducerRecord<>(topic, message.key(), message.json(System.currentTimeMillis())));
        }
        producer.flush();
        return start;
    }

    private static void awaitAll(Arrivals arrivals, int upTo, Worker worker, Listener listener) {
        await("updates missing from the output")
                .atMost(PATIENCE)
                .pollInterval(Duration.ofSeconds(1))
                .failFast("the job or the consumer failed", () -> !worker.alive() || !listener.alive())
                .until(() -> arrivals.missing(upTo), missing -> missing == 0);
    }
}
