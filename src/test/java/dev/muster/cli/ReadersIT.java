package dev.muster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.MusterProcess;
import dev.muster.view.Given;
import dev.muster.view.WrittenOutput;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The reading commands as processes. */
class ReadersIT {
    @TempDir
    Path folder;

    @BeforeEach
    void writeOutput() {
        new WrittenOutput(folder).write(Given.ended(), Given.service("größe", 2, 1, 0));
    }

    @Test
    void shouldPrintPlainTextToAPipeWithoutLoadingFlinkOrKafka() throws IOException {
        Path classes = folder.resolve("classes.log");
        try (MusterProcess status = MusterProcess.start(
                Map.of("JAVA_TOOL_OPTIONS", "'-Xlog:class+load:file=" + classes + "'", "LC_ALL", "C"),
                "status",
                "--from",
                folder.toString())) {
            assertThat(status.awaitExit()).as("%s", status).isZero();
            assertThat(status.stdout()).contains("default/größe", "over-budget").doesNotContain("\u001b");
        }
        assertThat(Files.readAllLines(classes))
                .anyMatch(line -> line.contains(" dev.muster.view."))
                .noneMatch(line -> line.contains(" org.apache.flink.") || line.contains(" org.apache.kafka."));
    }

    @Test
    void shouldServeWhereItSaysUntilInterrupted() throws IOException {
        try (MusterProcess serve =
                MusterProcess.start("serve", "--from", folder.toString(), "--listen", "127.0.0.1:0")) {
            serve.await("its address", () -> serve.stderr().contains("Ctrl-C"));
            Matcher address = Pattern.compile("http://\\S+/metrics").matcher(serve.stderr());
            assertThat(address.find()).isTrue();

            try (InputStream metrics = URI.create(address.group()).toURL().openStream()) {
                assertThat(metrics).asString(StandardCharsets.UTF_8).contains("job_name=\"größe\"");
            }
            assertThat(serve.interrupt()).isEqualTo(130);
        }
    }
}
