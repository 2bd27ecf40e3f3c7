package dev.muster.bench;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.muster.bench.Arrivals.Sign;
import dev.muster.bench.Traffic.Message;
import dev.muster.bench.workload.InputFormat;
import dev.muster.bench.workload.Stories;
import dev.muster.testing.KafkaBroker;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * The time from an update's scheduled send to a consumer of the job's output, Kafka to Kafka.
 *
 * <p>The schedule does not wait for anything, so a stall counts against every update that was due in it.
 */
final class Latency {
    private static final int PER_SECOND = 5_000;
    private static final long NANOS_APART = 1_000_000_000 / PER_SECOND;

    /** Sent before and after the measured messages, so that none of them meets an idle job. */
    private static final int MARGIN = PER_SECOND;

    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final Target TARGET = Target.atMost(2);

    private static final String SETTINGS =
            """
            kafka:
              properties: %s
            overrides:
              - match: {namespace: %s}
                rules: {availability: {maxUnavailable: 0, for: 0s}}
            """.formatted(new ObjectMapper().valueToTree(PassThrough.PRODUCER).toString(), Traffic.PROBE_NAMESPACE);

    private final Lab lab;
    private final int warmUp;
    private final int from;
    private final int to;

    Latency(Lab lab) {
        this.lab = lab;
        warmUp = lab.options.size(30, 8) * PER_SECOND;
        from = warmUp + MARGIN;
        to = from + lab.options.size(30, 6) * PER_SECOND;
    }

    Table measure() throws Exception {
        List<Message> messages = Traffic.of(
                lab.generate("traffic", Stories.fleet(lab.options.size(2_000, 200)), InputFormat.MUSTER, to + MARGIN));
        Map<Contender, Map<Sign, Samples>> results = new EnumMap<>(Contender.class);
        try (KafkaBroker broker = KafkaBroker.start()) {
            for (Contender contender : lab.options.quick
                    ? lab.options.among(Contender.MUSTER, Contender.PASS_THROUGH)
                    : lab.options.among(Contender.CHAINED, Contender.MUSTER, Contender.PASS_THROUGH)) {
                results.put(contender, run(broker, contender, messages));
            }
        }
        return table(results);
    }

    private Map<Sign, Samples> run(KafkaBroker broker, Contender contender, List<Message> messages) throws Exception {
        String input = contender.name() + "-in";
        String output = contender.name() + "-out";
        List<String> outputs = contender == Contender.MUSTER
                ? List.of(output + ".job-stats", output + ".sla-violations")
                : List.of(output);
        broker.createTopic(input, Lab.PARALLELISM);
        for (String topic : outputs) {
            broker.createTopic(topic, Lab.PARALLELISM);
        }
        Arrivals arrivals = new Arrivals(messages);
        long start;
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
                    lab.flink(lab.options.backend()),
                    SETTINGS,
                    lab.profile(contender, "latency")));
            Lab.progress("%s: warming up", contender);
            // At the full rate cold code would leave the JIT compiler no core to warm it with.
            send(producer, input, messages.subList(0, warmUp), 3 * NANOS_APART);
            awaitAll(arrivals, warmUp, worker, listener);
            Lab.progress("%s: measuring", contender);
            start = send(producer, input, messages.subList(warmUp, to + MARGIN), NANOS_APART);
            awaitAll(arrivals, to, worker, listener);
        }
        Map<Sign, Samples> millis = new EnumMap<>(Sign.class);
        for (Sign sign : Sign.values()) {
            Samples samples = new Samples();
            arrivals.timed(sign, from, to)
                    .forEach(i -> samples.add((arrivals.nanos(sign, i) - start - (i - warmUp) * NANOS_APART) / 1e6));
            millis.put(sign, samples);
        }
        return millis;
    }

    /** Returns when the first message was due, by {@link System#nanoTime}. */
    private static long send(
            KafkaProducer<String, String> producer, String topic, List<Message> messages, long nanosApart) {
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

    private Table table(Map<Contender, Map<Sign, Samples>> results) {
        Table table = new Table(
                "Latency at " + Table.number(PER_SECOND, 0) + " updates a second, at least once, on "
                        + lab.options.backend(),
                "Job",
                "Until",
                "Samples",
                "p50",
                "p99",
                "p99 against the pass-through");
        Map<Sign, Samples> baseline = results.get(Contender.PASS_THROUGH);
        results.forEach((contender, bySign) -> bySign.forEach((sign, millis) -> {
            boolean muster = contender == Contender.MUSTER;
            if (muster || sign == Sign.JOB_STATS) {
                table.add(
                        contender.toString(),
                        !muster ? "the copy" : sign == Sign.JOB_STATS ? "`job-stats`" : "a `for: 0s` violation",
                        Table.number(millis.count(), 0),
                        Table.number(millis.percentile(50), 0) + " ms",
                        Table.number(millis.percentile(99), 0) + " ms",
                        muster && baseline != null
                                ? TARGET.judge(millis.percentile(99)
                                        / baseline.get(Sign.JOB_STATS).percentile(99))
                                : "");
            }
        }));
        return table;
    }
}
