package dev.muster.bench;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.bench.workload.Counts;
import dev.muster.bench.workload.Truth;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FinalRowsTest {
    /** One of three instances serves, and the budget is one. */
    private static final Truth TRUTH = new Truth(
            3,
            1,
            Map.of("shop/web", new Counts(1, 0, 0)),
            Map.of("n1", 1L),
            Map.of("shop/web", 3L),
            Map.of("shop/web", 1L));

    @TempDir
    Path output;

    @BeforeEach
    void writeRightOutput() throws IOException {
        append("runs", "'task':'a','node':'n1','state':'running','serving':true");
        append("client-status", "'node':'n1','serving':1");
        append("node-status", "'node':'n1','jobs':['shop/web']");
        append("job-stats", "'type':'service','desired':3,'available':1");
        append("over-budget", "'desired':3,'available':1");
    }

    @Test
    void shouldAcceptTheRightRows() {
        assertThatNoException().isThrownBy(() -> FinalRows.check(output, TRUTH));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            runs          | 'task':'a','node':'n1','state':'failed'                 | jobs; shop/web has
            runs          | 'task':'a','node':'n1','state':'running'                | serving jobs
            runs          | 'task':'a','node':'n2','state':'running','serving':true | nodes
            client-status | 'node':'n1','serving':0                                 | placements
            node-status   | 'node':'n1','jobs':['shop/api']                         | job lists
            job-stats     | 'type':'service','desired':2,'available':1              | 1 services
            over-budget   | 'desired':3,'available':1,'deleted':true                | over-budget services
            """)
    void shouldFailOnAnyDifference(String table, String fields, String message) throws IOException {
        append(table, fields);

        assertThatThrownBy(() -> FinalRows.check(output, TRUTH))
                .isInstanceOf(BenchFailure.class)
                .hasMessageContaining(message);
    }

    private void append(String table, String fields) throws IOException {
        FinalCountsTest.append(output.resolve(table), "{'namespace':'shop','job':'web'," + fields + "}");
    }
}
