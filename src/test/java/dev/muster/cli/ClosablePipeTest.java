package dev.muster.cli;

import static dev.muster.view.Given.ended;
import static dev.muster.view.Given.node;
import static dev.muster.view.Given.on;
import static dev.muster.view.Given.service;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.view.WrittenOutput;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the commands do when the system refuses their output. */
@EnabledOnOs(OS.LINUX)
class ClosablePipeTest {
    @TempDir
    Path folder;

    private final StringWriter err = new StringWriter();

    /** The only instance of a service runs on n1, and nothing on n2. */
    private int call(String call, OutputStream out) {
        new WrittenOutput(folder)
                .write(
                        ended(),
                        service("web", 1, 1, 0),
                        on("web", "n1", 1).build(),
                        node("n1").build(),
                        node("n2").build());
        return Main.execute(Main.writer(out), new PrintWriter(err), (call + " --from " + folder).split(" "));
    }

    @ParameterizedTest
    @CsvSource({
        "status, 0",
        "status --json, 0",
        "status --help, 0",
        "report --csv, 0",
        "drain-check --allow-stale n2, 0",
        "drain-check --allow-stale n1, 1",
        "drain-plan --allow-stale n1, 1",
        "drain-check n2, 3"
    })
    void shouldBeSilentAndKeepTheExitCodeOnceTheReaderHasGone(String call, int exitCode) throws IOException {
        Pipe pipe = Pipe.open();
        pipe.source().close();

        try (OutputStream out = Channels.newOutputStream(pipe.sink())) {
            assertThat(call(call, out)).isEqualTo(exitCode);
        }
        assertThat(err.toString()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"status, 1", "drain-check --allow-stale n2, 3"})
    void shouldFailOnAFullDisk(String call, int exitCode) throws IOException {
        try (OutputStream out = new FileOutputStream("/dev/full")) {
            assertThat(call(call, out)).isEqualTo(exitCode);
        }
        assertThat(err.toString()).isEqualTo("muster: cannot write to standard output; is the disk full?\n");
    }
}
