package dev.muster.bench;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.bench.workload.Counts;
import dev.muster.bench.workload.Truth;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FinalCountsTest {
    private static final Truth TRUTH = new Truth(
            3,
            1,
            Map.of("shop/web", new Counts(1, 2, 0)),
            Map.of("n1", 1L),
            Map.of("shop/web", 2L),
            Map.of("shop/web", 1L));
    private static final String RIGHT_JOB = "{'seq':2,'namespace':'shop','job':'web','active':1,'finished':2}";

    @TempDir
    Path output;

    @BeforeEach
    void writeRightOutput() throws IOException {
        append("job-stats", RIGHT_JOB);
        append("node-status", "{'seq':2,'node':'n1','activeTasks':1}");
    }

    @Test
    void shouldPassOverOlderRecordsAndEmptyRows() throws IOException {
        append("job-stats", "{'seq':1,'namespace':'shop','job':'web','active':9}");
        append("job-stats", "{'seq':1,'namespace':'shop','job':'parent'}");

        assertThatNoException().isThrownBy(() -> FinalCounts.check(Contender.MUSTER, output, TRUTH));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            job-stats   | {'seq':3,'namespace':'shop','job':'web','active':1,'failed':2} | shop/web has
            job-stats   | {'seq':3,'namespace':'shop','job':'web','deleted':true}        | shop/web has null
            job-stats   | {'seq':3,'namespace':'shop','job':'extra','active':1}          | shop/extra has
            node-status | {'seq':3,'node':'n1','activeTasks':2}                          | n1 has 2
            rejects     | {'seq':3,'cause':'not JSON'}                                   | rejected
            """)
    void shouldFailOnAnyDifference(String stream, String record, String message) throws IOException {
        append(stream, record);

        assertThatThrownBy(() -> FinalCounts.check(Contender.MUSTER, output, TRUTH))
                .isInstanceOf(BenchFailure.class)
                .hasMessageContaining(message);
    }

    private void append(String stream, String record) throws IOException {
        append(output.resolve(stream), record);
    }

    static void append(Path stream, String record) throws IOException {
        Files.writeString(
                Files.createDirectories(stream).resolve("0.jsonl"),
                record.replace('\'', '"') + "\n",
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);
    }
}
