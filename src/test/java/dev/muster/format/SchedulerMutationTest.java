package dev.muster.format;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.Update;
import dev.muster.state.JobId;
import dev.muster.testing.OneJob;
import dev.muster.testing.Replay;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A step runs inside the job, where an exception would bring the same line back after every restart. */
class SchedulerMutationTest {
    private static final List<JsonNode> ODD_VALUES =
            Json.parse("""
                    [null, "", "x", "-", "0-0", "\\ud800", -1, 0, 1, 1.5, 2147483647, 253402300799000, 9223372036854775807,
                     "9223372036854775807", 1e300, true, [], [null], {}, {"value": "a-0"}]
                    """.getBytes(StandardCharsets.UTF_8)).valueStream().toList();

    @ParameterizedTest
    @ValueSource(strings = {"aurora", "armada", "peloton"})
    void shouldRejectOrApplyEveryMutatedLine(String scheduler) {
        List<String> sample = Replay.resource("schedulers/" + scheduler + ".ndjson.gz");
        Random random = new Random(1);
        int rejected = 0;
        int applied = 0;
        for (int round = 0; round < 60; round++) {
            Map<JobId, OneJob> jobs = new HashMap<>();
            for (String line : sample) {
                Decoded decoded = OneJob.decode(mutated(line, random));
                if (decoded.cause() != null) {
                    assertThat(decoded.cause()).doesNotContain("the decoder failed");
                    rejected++;
                }
                for (Update update : decoded.updates()) {
                    jobs.computeIfAbsent(requireNonNull(update.jobId()), id -> new OneJob())
                            .advanceTo(requireNonNullElse(decoded.newest(), Instant.EPOCH))
                            .apply(update);
                    applied++;
                }
            }
        }

        assertThat(rejected).as("lines that reached a reject").isGreaterThan(100);
        assertThat(applied).as("updates that reached the ledger").isGreaterThan(1000);
    }

    private static JsonNode mutated(String line, Random random) {
        JsonNode root = Json.parse(line.getBytes(StandardCharsets.UTF_8));
        List<Map.Entry<String, JsonNode>> fields = fields(root).toList();
        fields.get(random.nextInt(fields.size())).setValue(ODD_VALUES.get(random.nextInt(ODD_VALUES.size())));
        return root;
    }

    private static Stream<Map.Entry<String, JsonNode>> fields(JsonNode node) {
        return Stream.concat(node.propertyStream(), node.valueStream().flatMap(SchedulerMutationTest::fields));
    }
}
