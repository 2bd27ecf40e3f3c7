package dev.muster.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.config.BadSetting;
import dev.muster.job.MusterJob;
import dev.muster.testing.Tools;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the command line answers before Flink starts. */
class CommandLineTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "'' | Missing required subcommand",
                "run --inptu x | Unknown option",
                "run | give --input or --nomad",
                "run --input DIR/missing | missing: no such file or folder",
                "run --input DIR/in --format yaml | --format must be one of auto, muster, nomad",
                "run --input DIR/in --parallelism 0 | --parallelism must be a whole number from 1 to 720",
                "run --input DIR/in --config DIR/missing | missing: no such file",
                "run --input DIR/in --config DIR/in | colour is not a setting",
                "run --input DIR/in --output DIR/in/out | not a folder that can be created and written",
                "run --input DIR/in --output DIR/used | already holds output",
                "run --input DIR/in --state DIR/in | --state",
                "run --input DIR/in --nomad http://127.0.0.1:1 | cannot go beside Kafka or --nomad",
                "run --input DIR/in -D execution.checkpointing.interval=soon | execution.checkpointing.interval",
                "run --input DIR/in --serve | --output must be a folder",
                "run --input DIR/in --listen 127.0.0.1:0 | need --serve",
                "run --input DIR/in --output DIR/out --serve --listen 8470 | --listen must be HOST:PORT",
                "serve --from DIR --allow-host proxy:443 | --allow-host must be a name without a port",
                "run --input DIR/in --password-file DIR/in | need --serve",
                "serve --from DIR --password-file DIR/missing | missing: no such file",
                "serve --from DIR --password-file DIR/used | used: not a readable file",
                "serve --from DIR --password-file DIR/blank | blank: it is empty",
                "run --input DIR/in --output DIR/out --serve --password-file DIR/blank | blank: it is empty",
                "demo --serve --password-file DIR/blank | blank: it is empty",
                "check | nothing to check",
                "check --config DIR/in | colour is not a setting",
                "check --input DIR/in --nomad http://127.0.0.1:1 | cannot go beside Kafka or --nomad",
                "check -D execution.checkpointing.interval=soon | execution.checkpointing.interval",
                "run --input DIR/\033[2J | no such file or folder"
            })
    void shouldNameWhatIsWrongInOneLine(String call, String complaint) throws IOException {
        Files.writeString(folder.resolve("in"), "colour: red");
        Files.writeString(folder.resolve("blank"), " \n");
        Files.writeString(Files.createDirectories(folder.resolve("used/runs")).resolve("old.jsonl"), "{}");
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();

        int exitCode = Main.execute(
                new PrintWriter(out),
                new PrintWriter(err),
                call.isEmpty()
                        ? new String[0]
                        : call.replace("DIR", folder.toString()).split(" "));

        assertThat(err.toString())
                .startsWith("muster: ")
                .contains(complaint)
                .hasLineCount(1)
                .doesNotContain("\033");
        assertThat(out.toString()).isEmpty();
        assertThat(exitCode).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({
        "--input x, --output must be",
        "--input - --output out, --input -",
        "--input x --output out --state s, --state",
        "--outptu x, Unknown option",
        "--nomad http://127.0.0.1:1 --output out -D state.backend.type=rocksbd, Flink's options: Cannot find",
        "--nomad http://127.0.0.1:1 --output out -D execution.checkpointing.storage=disk, Flink's options: Cannot find"
    })
    void shouldThrowOnAClusterForWhatItCannotRun(String call, String complaint) {
        assertThatThrownBy(() -> ClusterMain.main(call.split(" ")))
                .isInstanceOf(BadSetting.class)
                .hasMessageStartingWith(complaint);
    }

    @Test
    void shouldOnlyCheck() {
        StringWriter out = new StringWriter();
        String nobody = "127.0.0.1:" + Tools.freePort();

        for (String output : List.of(folder.resolve("out").toString(), "kafka://" + nobody + "/muster")) {
            String[] call = {
                "check", "--config=conf/muster.yaml", "--output=" + output, "--state=" + folder.resolve("state")
            };
            assertThat(Main.execute(new PrintWriter(out), new PrintWriter(out), call))
                    .as("%s", out)
                    .isZero();
        }
        assertThat(out.toString()).startsWith("The settings are valid.");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void shouldWarnOfAHiddenOverrideAndStillPassTheSettings() throws IOException {
        Path file = Files.writeString(
                folder.resolve("m.yaml"), "overrides: [{match: {job: 'shop*'}}, {match: {job: shop}}]");
        StringWriter err = new StringWriter();

        assertThat(Main.execute(new PrintWriter(new StringWriter()), new PrintWriter(err), "check", "--config=" + file))
                .isZero();
        assertThat(err.toString()).startsWith("muster: warning: override 2 never applies: override 1 hides it");
    }

    @Test
    void shouldOverrideCheckpointsThatAreOnlyAtLeastOnce() {
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(
                Configuration.fromMap(Map.of("execution.checkpointing.mode", "AT_LEAST_ONCE")));

        MusterJob.wire(env, ClusterMain.settings("--nomad=http://127.0.0.1:1", "--output=" + folder));

        assertThat(env.getCheckpointConfig().getCheckpointingConsistencyMode())
                .isEqualTo(CheckpointingMode.EXACTLY_ONCE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"demo", "run", "check", "status", "drain-check", "serve"})
    void shouldShowExamplesOfEachCommand(String command) {
        StringWriter out = new StringWriter();

        assertThat(Main.execute(new PrintWriter(out), new PrintWriter(new StringWriter()), command, "--help"))
                .isZero();
        assertThat(out.toString()).containsPattern("Examples:\\R(  muster " + command + ".*\\R)+$");
    }

    @ParameterizedTest
    @CsvSource({"status, 1", "status --json, 1", "drain-check --allow-stale n1, 3"})
    void shouldFailIfTheAnswerCannotBeWritten(String call, int exitCode) throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve("sources")).resolve("records.jsonl"), """
                {"stream":"sources","key":"c","seq":1,"epoch":1,"time":"2026-03-02T10:00:00Z","cluster":"c","state":"ended","gaps":0}
                """);
        PrintWriter closed = new PrintWriter(new StringWriter());
        closed.close();
        StringWriter err = new StringWriter();

        assertThat(Main.execute(closed, new PrintWriter(err), (call + " --from " + folder).split(" ")))
                .isEqualTo(exitCode);
        assertThat(err.toString())
                .startsWith("muster: cannot write to standard output")
                .hasLineCount(1);
    }
}
