package dev.muster.connector.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.log.row.StreamName;
import dev.muster.testing.KafkaBroker;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.Output;
import dev.muster.testing.Replay;
import dev.muster.testing.SharedBroker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills Muster at seeded moments while a sender goes on, and holds its output against an undisturbed replay of the same
 * lines. {@code -Dmuster.kills} says how often, and {@code -Dmuster.seed} picks other moments.
 */
@Order(3)
class CrashIT {
    private static final int KILLS = Integer.getInteger("muster.kills", 2);
    private static final long SEED = Long.getLong("muster.seed", 1);
    private static final Duration TICK = Duration.ofMillis(300);
    private static final Duration LATENESS = Duration.ofSeconds(1);

    /** A subject's steps lie further apart than the sender is late, so every run sees them as separate instants. */
    private static final int TICKS_PER_STEP = 4;

    /** No wait ends within the test, since its end would depend on how long the restarts take. */
    private static final String SETTINGS = """
            rules:
              node-down: {for: 0s, clearAfter: 0s}
              crash-loop: {within: 1h}
              availability: {enabled: false}
              pending: {enabled: false}
              coverage: {enabled: false}
            """;

    /** A late update counts from its arrival in a live run, and from its own time in a backlog. */
    private static final List<String> CLOCK_FIELDS =
            List.of("seq", "epoch", "time", "since", "firedAt", "until", "resolvedAt", "summary");

    @SharedBroker
    private static KafkaBroker broker;

    private static KafkaProducer<String, String> producer;

    private final String topic = KafkaBroker.unique("crash");
    private final List<String> lines = new ArrayList<>();
    private int ticks;

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    @BeforeAll
    static void startProducer() {
        producer = broker.producer();
    }

    @AfterAll
    static void stopProducer() {
        producer.close();
    }

    @Test
    void shouldRecoverAFolder() throws Exception {
        crashAndCompare("folder");
    }

    @Test
    void shouldRecoverAtLeastOnceOutput() throws Exception {
        crashAndCompare("at-least-once");
    }

    @Test
    void shouldRecoverExactlyOnceOutput() throws Exception {
        crashAndCompare("exactly-once");
    }

    private void crashAndCompare(String kind) throws Exception {
        broker.createTopic(topic, 3);
        Files.writeString(folder.resolve("muster.yaml"), SETTINGS + (kind.equals("folder") ? "" : "delivery: " + kind));
        send("agent", "'kind':'job','job':'agent','type':'system','groups':[{'name':'default'}]");
        send("spare", "'kind':'node','node':'spare'");
        Random random = new Random(SEED);

        for (int kill = 0; kill < KILLS; kill++) {
            try (MusterProcess muster = start(kind)) {
                // Every fourth kill comes during the start or the recovery.
                boolean early = kill % 4 == 3;
                if (!early) {
                    awaitThePresent(muster, kind);
                }
                for (int left = 1 + random.nextInt(early ? 30 : 15); left > 0; left--) {
                    tick();
                }
                Thread.sleep(random.nextInt((int) TICK.toMillis()));
                assertThat(muster.isAlive()).as("%s", muster).isTrue();
                muster.kill();
            }
            for (int i = 0; i < TICKS_PER_STEP; i++) {
                tick();
            }
        }
        try (MusterProcess muster = start(kind)) {
            awaitThePresent(muster, kind);
            // Leftovers go when the job passes the time of its own start, which can be after the first wait began.
            awaitThePresent(muster, kind);
        }

        Output undisturbed = Replay.run(lines, SETTINGS);
        assertThat(undisturbed.rows("sla-violations"))
                .extracting(row -> row.get("rule").asText())
                .contains("node-down", "crash-loop");
        // Two of the streams that are left out follow the wall clock, and a replay keeps no journal.
        for (StreamName stream :
                EnumSet.complementOf(EnumSet.of(StreamName.SOURCES, StreamName.SLA_STATS, StreamName.JOURNAL))) {
            List<JsonNode> records = records(kind, stream);
            assertThat(comparable(stream, current(records)))
                    .as("%s", stream)
                    .containsExactlyInAnyOrderElementsOf(comparable(stream, undisturbed.rows(stream.toString())));
            if (!kind.equals("at-least-once")) {
                assertThat(records)
                        .filteredOn(record -> record.has("seq"))
                        .extracting(record -> record.get("key") + " " + record.get("seq"))
                        .doesNotHaveDuplicates();
            }
        }
        assertNoEpisodeVanishedWhileFiring(records(kind, StreamName.SLA_VIOLATIONS));
    }

    /** In a live run, the figures in {@code rule-states} may be half a minute behind. */
    private static List<JsonNode> comparable(StreamName stream, List<JsonNode> rows) {
        return stream != StreamName.RULE_STATES
                ? withoutClock(rows)
                : rows.stream()
                        .<JsonNode>map(row ->
                                row.<ObjectNode>deepCopy().retain("rule", "job", "group", "node", "state", "excuse"))
                        .toList();
    }

    private MusterProcess start(String kind) {
        List<String> args = new ArrayList<>(List.of("run", "--input", broker.url(topic)));
        args.addAll(List.of(
                "--config",
                folder.resolve("muster.yaml").toString(),
                "--state",
                folder.resolve("state").toString()));
        args.addAll(List.of("--parallelism", "2", "-D", "execution.checkpointing.interval=2s"));
        args.addAll(List.of(
                "--output", kind.equals("folder") ? folder.resolve("out").toString() : broker.url(topic)));
        return MusterProcess.start(Map.of(), args);
    }

    private void awaitThePresent(MusterProcess muster, String kind) {
        Instant now = Instant.now();
        muster.await(
                "the present",
                () -> current(records(kind, StreamName.SOURCES)).stream()
                        .anyMatch(row -> row.has("asOf")
                                && Instant.parse(row.get("asOf").asText()).isAfter(now)));
    }

    /** Each tick begins the story of a new node and job, and takes two earlier ones a step further. */
    private void tick() throws Exception {
        int first = ticks++;
        send("n" + first, "'kind':'node','node':'n%d'".formatted(first));
        send("j" + first, "'kind':'job','job':'j%d','groups':[{'count':2}]".formatted(first));
        task(first, "a", 0, "n" + first, "running");
        task(first, "b", 1, "spare", "running");
        int second = first - TICKS_PER_STEP;
        if (second >= 0) {
            send("n" + second, "'kind':'node','node':'n%d','status':'down'".formatted(second));
            task(second, "a", 0, "n" + second, "killed");
            task(second, "c", 0, "spare", "running");
            for (String crashed : List.of("b", "d", "e")) {
                task(second, crashed, 1, "spare", "failed");
            }
        }
        int third = second - TICKS_PER_STEP;
        if (third >= 0 && third % 2 == 0) {
            send("n" + third, "'kind':'node','node':'n%d','deleted':%b".formatted(third, third % 4 == 0));
        }
        Thread.sleep(TICK.toMillis());
    }

    private void task(int job, String name, int instance, String node, String state) throws Exception {
        send(
                "j" + job,
                "'kind':'task','job':'j%d','task':'%s','instance':%d,'node':'%s','state':'%s'"
                        .formatted(job, name, instance, node, state));
    }

    private void send(String key, String fields) throws Exception {
        String line =
                ("{" + fields + ",'time':" + Instant.now().minus(LATENESS).toEpochMilli() + "}").replace('\'', '"');
        lines.add(line);
        producer.send(new ProducerRecord<>(topic, key, line)).get();
    }

    /** A tombstone reads like a removal in a folder. */
    private List<JsonNode> records(String kind, StreamName stream) {
        if (kind.equals("folder")) {
            return Output.of(folder.resolve("out")).records(stream.toString());
        }
        return broker.read(topic + "." + stream).stream()
                .map(message -> Output.json(
                        message.value() != null
                                ? message.value()
                                : "{\"key\":\"" + message.key() + "\",\"deleted\":true}"))
                .toList();
    }

    private static List<JsonNode> current(List<JsonNode> records) {
        Map<JsonNode, JsonNode> last = new HashMap<>();
        records.forEach(record -> last.put(record.get("key"), record));
        return last.values().stream().filter(record -> !record.has("deleted")).toList();
    }

    private static List<JsonNode> withoutClock(List<JsonNode> rows) {
        return rows.stream()
                .<JsonNode>map(
                        row -> row.<ObjectNode>deepCopy().remove(CLOCK_FIELDS).without("key"))
                .toList();
    }

    private static void assertNoEpisodeVanishedWhileFiring(List<JsonNode> records) {
        Map<JsonNode, String> states = new HashMap<>();
        for (JsonNode record : records) {
            String before = states.put(record.get("key"), record.path("state").asText());
            if (record.has("deleted")) {
                assertThat(before).as("%s", record).isNotEqualTo("firing");
            }
        }
    }
}
