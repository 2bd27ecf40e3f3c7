package dev.muster.input;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Child;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.Output;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The worst lines around the limits, through the whole job in a heap of 512 MiB. */
class SmallHeapIT {
    private static final int ALMOST = Limits.LINE_BYTES - 1000;
    private static final String JOB = "{\"kind\":\"job\",\"time\":1,\"job\":";

    @TempDir
    Path folder;

    private OutputStream input;

    @Test
    void shouldReadALargePlanAndRefuseWhatIsPastALimit() throws IOException {
        Path file = folder.resolve("input.gz");
        int allocations;
        try (OutputStream out = new BufferedOutputStream(new GZIPOutputStream(Files.newOutputStream(file)), 1 << 16)) {
            input = out;
            fill(JOB + "\"skipped\",\"x\":[0", i -> ",0".repeat(50), ALMOST, "]}\n");
            fill(JOB + "\"padded\",\"x\":\"", i -> "x".repeat(100), ALMOST, "\"}\n");
            fill(JOB + "\"b\",\"groups\":[0", i -> ",{\"" + i + "\":{\"k" + i + "\":{}}}", ALMOST, "]}\n");
            fill(JOB + "\"c\",\"groups\":[0", i -> ",\"\u0416" + "x".repeat(97) + "\"", ALMOST, "]}\n");
            fill(JOB + "\"d\",\"name\":\"", i -> "x".repeat(100), ALMOST, "\"}\n");
            fill(JOB + "\"e\",\"x\":", i -> "[".repeat(100), ALMOST, "\n");
            fill(JOB + "\"f\",\"x\":\"", i -> "x".repeat(1000), 2 * ALMOST, "\"}\n");
            allocations = plan();
            write(JOB + "\"last\"}\n");
        }

        Output output = run(file);

        assertThat(output.rows("rejects"))
                .extracting(reject ->
                        reject.get("position") + ": " + reject.get("cause").asText())
                .containsExactlyInAnyOrder(
                        "3: it holds more than 1000000 values",
                        "4: groups must be a list of at most 1000 items",
                        "5: it holds a string of more than 4000000 characters",
                        "6: its JSON is nested more than 200 levels deep",
                        "7: the line is longer than 64 MiB");
        assertThat(output.records("job-stats"))
                .extracting(row -> row.get("job").asText())
                .contains("skipped", "padded", "last");
        assertThat(output.rows("runs")).hasSize(allocations);
    }

    /** Writes a frame of 40 MB, made of copies of a recorded allocation, and gives their number. */
    private int plan() throws IOException {
        JsonNode event = Samples.of("nomad").stream()
                .flatMap(line -> Output.json(line).path("Events").valueStream())
                .filter(each -> each.get("Topic").asText().equals("Allocation"))
                .findFirst()
                .orElseThrow();
        String id = event.get("Key").asText();
        String text = event.toString().replace("[0]", "[NUMBER]");
        return fill(
                "{\"Index\":99,\"Events\":[",
                i -> (i == 0 ? "" : ",") + text.replace(id, id + i).replace("NUMBER", Integer.toString(i)),
                40_000_000,
                "]}\n");
    }

    private int fill(String head, IntFunction<String> item, int bytes, String tail) throws IOException {
        int count = 0;
        for (long written = write(head); written < bytes; count++) {
            written += write(item.apply(count));
        }
        write(tail);
        return count;
    }

    private int write(String text) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        input.write(bytes);
        return bytes.length;
    }

    private Output run(Path file) {
        Path out = folder.resolve("out");
        Child.run(
                MusterProcess.command(
                                List.of("-Xmx512m", "-XX:+ExitOnOutOfMemoryError"),
                                List.of("run", "--input", file.toString(), "--output", out.toString()))
                        .command(),
                Map.of());
        return Output.of(out);
    }
}
