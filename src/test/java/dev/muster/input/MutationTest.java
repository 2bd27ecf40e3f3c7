package dev.muster.input;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.input.update.Update;
import dev.muster.scheduler.LineDecoder;
import dev.muster.scheduler.Scheduler;
import dev.muster.scheduler.Schedulers;
import dev.muster.state.cluster.JobId;
import dev.muster.testing.OneJob;
import dev.muster.testing.Output;
import dev.muster.testing.Replay;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Steps and rules run inside the job, where an exception would bring the same line back after every restart. */
class MutationTest {
    private static final long SEED = Long.getLong("mutation.seed", 1);
    private static final int LINES = Integer.getInteger("mutation.lines", 2000);
    private static final LineDecoder DECODER = new LineDecoder(Schedulers.AUTO);
    private static final List<JsonNode> ODD_VALUES =
            Output.json("""
            [null, "", "x", "-", "0-0", "\\ud800", "\\u0000", "*", "${", "100%", -1, 0, 1, 1.5, 100000, 2147483647, -2147483648,
             9999999999999, 9223372036854775807, -9223372036854775808, "9223372036854775807", 1e300, "1e999", true, false,
             "1970-01-01T00:00:00Z", "9999-12-31T23:59:59Z", [], [null], [[]], {}, {"value": "a-0"}]""").valueStream().toList();

    static List<String> formats() {
        return Schedulers.names();
    }

    @ParameterizedTest
    @MethodSource("formats")
    void shouldRejectOrApplyEveryLineWithOddValues(String format) {
        Mutator mutator = new Mutator(Samples.of(format));
        int rejected = 0;
        int applied = 0;
        for (int lines = 0; lines < LINES; lines += mutator.sample.size()) {
            Map<JobId, OneJob> jobs = new HashMap<>();
            for (String line : mutator.round()) {
                Decoded decoded = decode(line.getBytes(StandardCharsets.UTF_8));
                rejected += decoded.cause() == null ? 0 : 1;
                applied += apply(decoded, jobs);
            }
        }

        assertThat(rejected).as("lines that reached a reject").isGreaterThan(30);
        assertThat(applied).as("updates that reached the ledger").isGreaterThan(LINES / 3);
    }

    /** The whole job adds the stages of nodes and parents, Flink's serializers and the writing of records. */
    @ParameterizedTest
    @MethodSource("formats")
    @Tag("slow")
    void shouldFinishAReplayOfLinesWithOddValues(String format) {
        Mutator mutator = new Mutator(Samples.of(format));
        List<String> lines = Stream.generate(mutator::round)
                .flatMap(List::stream)
                .limit(LINES / 3)
                .toList();

        Output output = Replay.run(lines);

        assertThat(output.records("runs")).isNotEmpty();
        assertThat(output.records("rejects"))
                .isNotEmpty()
                .noneMatch(reject -> reject.toString().contains("the decoder failed"));
    }

    @ParameterizedTest
    @MethodSource("formats")
    void shouldReadTheLineAfterOneWithDamagedBytes(String format) {
        List<String> sample = Samples.of(format);
        byte[] damage = "{}[]\",:\\\n\r\0 0-e\u00ff\u00ef".getBytes(StandardCharsets.ISO_8859_1);
        Random random = new Random(SEED);
        for (int round = 0; round < LINES; round++) {
            String line = sample.get(random.nextInt(sample.size()));
            byte[] text = ("{}\n" + line + "\n{\"kind\":\"node\",\"node\":\"next\",\"time\":1}")
                    .getBytes(StandardCharsets.UTF_8);
            for (int i = random.nextInt(3); i >= 0; i--) {
                text[3 + random.nextInt(line.length())] = damage[random.nextInt(damage.length)];
            }

            assertThat(decode(text).updates())
                    .as(() -> new String(text, StandardCharsets.UTF_8))
                    .anyMatch(update ->
                            update.node() != null && update.node().id().equals("next"));
        }
    }

    /** A format then finds the notes of the others on its job and tasks. */
    @Test
    void shouldSurviveAllFormatsWritingOneJob() {
        Random random = new Random(SEED);
        List<String> lines = new ArrayList<>();
        for (String format : formats()) {
            Samples.of(format)
                    .forEach(line -> lines.add(
                            line.replaceAll("\"(namespace|Namespace|queue|role)\": ?\"[^\"]*\"", "\"$1\":\"default\"")
                                    .replaceAll("\"(job|JobID|jobId)\": ?\"[^\"]*\"", "\"$1\":\"prod/web\"")
                                    .replaceAll(
                                            "\"(task|taskId|ID)\": ?\"[^\"]*\"",
                                            "\"$1\":\"prod/web" + (random.nextBoolean() ? "" : "-1") + "\"")));
        }
        int applied = 0;
        for (int round = 0; round < LINES / 100; round++) {
            Collections.shuffle(lines, random);
            Map<JobId, OneJob> jobs = new HashMap<>();
            for (String line : lines.subList(0, 100)) {
                applied += apply(decode(line.getBytes(StandardCharsets.UTF_8)), jobs);
            }
        }

        assertThat(applied).isGreaterThan(LINES / 3);
    }

    private static Decoded decode(byte[] text) {
        Decoded decoded = DECODER.decode(text, null);
        assertThat(requireNonNullElse(decoded.cause(), "")).doesNotContain("the decoder failed");
        return decoded;
    }

    private static int apply(Decoded decoded, Map<JobId, OneJob> jobs) {
        int applied = 0;
        for (Update update : decoded.updates()) {
            if (update.jobId() != null) {
                jobs.computeIfAbsent(update.jobId(), id -> new OneJob())
                        .advanceTo(requireNonNullElse(decoded.newest(), Instant.EPOCH))
                        .apply(update);
                applied++;
            } else if (update.node() != null) {
                jobs.values().forEach(job -> job.apply(update));
            }
        }
        return applied;
    }

    /** Changes fields that the decoders read, to odd values or to those that the same field has in another line. */
    private static final class Mutator {
        private final Random random = new Random(SEED);
        private final List<JsonNode> sample;
        private final Map<String, List<JsonNode>> seen = new HashMap<>();

        Mutator(List<String> lines) {
            Projection read =
                    Schedulers.ALL.stream().map(Scheduler::projection).reduce(Projection.of(), Projection::and);
            sample = lines.stream()
                    .map(line -> Fields.parse(line.getBytes(StandardCharsets.UTF_8), read)
                            .json())
                    .filter(line -> !line.isEmpty())
                    .toList();
            sample.stream()
                    .flatMap(Mutator::fields)
                    .forEach(field -> seen.computeIfAbsent(field.getKey(), key -> new ArrayList<>())
                            .add(field.getValue()));
        }

        List<String> round() {
            return sample.stream().map(this::mutated).toList();
        }

        private String mutated(JsonNode line) {
            JsonNode root = line.deepCopy();
            List<Map.Entry<String, JsonNode>> fields = fields(root).toList();
            for (int i = random.nextInt(3); i >= 0; i--) {
                Map.Entry<String, JsonNode> field = fields.get(random.nextInt(fields.size()));
                List<JsonNode> values = random.nextBoolean() ? ODD_VALUES : seen.get(field.getKey());
                field.setValue(values.get(random.nextInt(values.size())));
            }
            return root.toString().replace("\ud800", "\\ud800");
        }

        private static Stream<Map.Entry<String, JsonNode>> fields(JsonNode node) {
            return Stream.concat(node.propertyStream(), node.valueStream().flatMap(Mutator::fields));
        }
    }
}
