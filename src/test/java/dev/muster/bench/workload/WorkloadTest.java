package dev.muster.bench.workload;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Output;
import dev.muster.testing.Replay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class WorkloadTest {
    private static final int NODES = 40;

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(InputFormat.class)
    void shouldWriteTheSameBytesForTheSameSeedOnly(InputFormat format) throws IOException {
        Path first = write("first", 1, format, 1_500).file();

        assertThat(Files.mismatch(first, write("again", 1, format, 1_500).file()))
                .isEqualTo(-1);
        assertThat(Files.mismatch(first, write("other", 2, format, 1_500).file()))
                .isNotNegative();
    }

    @ParameterizedTest
    @EnumSource(InputFormat.class)
    void shouldEndWithTheCountsThatMusterFinds(InputFormat format) throws IOException {
        Workload workload = write("fleet", 1, format, 5_000);

        Output output = Replay.run(Files.readAllLines(workload.file()));

        Map<String, Counts> jobs = new HashMap<>();
        for (JsonNode row : output.rows("job-stats")) {
            jobs.put(
                    row.get("namespace").asText() + "/" + row.get("job").asText(),
                    new Counts(
                            row.get("active").asLong(),
                            row.get("finished").asLong(),
                            row.get("failed").asLong()));
        }
        jobs.values().removeIf(Counts.NONE::equals);
        assertThat(output.records("rejects")).isEmpty();
        assertThat(jobs).isEqualTo(workload.truth().jobs());
        assertThat(jobs.values()).anyMatch(counts -> counts.finished() > 0).anyMatch(counts -> counts.failed() > 0);
        assertThat(output.rows("parent-stats"))
                .anyMatch(row -> row.get("succeeded").asLong() > 0);
        assertThat(output.rows("job-coverage", "job", "ingress"))
                .singleElement()
                .satisfies(row -> assertThat(row.get("totalNodes").asInt()).isBetween(1, NODES / 4));
    }

    private Workload write(String name, long seed, InputFormat format, long updates) throws IOException {
        return Workload.write(folder.resolve(name), Stories.fleet(NODES), seed, format, updates);
    }
}
