package dev.muster.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Output;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;

/** A replay in three runs of an hour each, of which the second leaves out every stream. The service fails in that one. */
@ResourceLock("the JVM's signal handlers")
class StreamsChangeIT {
    private static final String TASK = "'kind':'task','job':'web','instance':0,'node':'n1',";

    @TempDir
    Path folder;

    private void replay(String settings, String... timesAndFields) throws IOException {
        Path input = folder.resolve("input.jsonl");
        for (String update : timesAndFields) {
            String[] parts = update.split(" ", -1);
            String line = "{'time':'2026-03-02T%s:00Z',%s}\n".formatted(parts[0], parts[1]);
            Files.writeString(input, line.replace('\'', '"'), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        }
        StringWriter said = new StringWriter();
        int exit = Main.execute(
                new PrintWriter(said),
                new PrintWriter(said),
                "run",
                "--config=" + Files.writeString(folder.resolve("muster.yaml"), settings),
                "--input=" + input,
                "--output=" + folder.resolve("out"),
                "--state=" + folder.resolve("state"));
        assertThat(exit).as("%s", said).isZero();
    }

    private List<String> runs() {
        return Output.of(folder.resolve("out")).rows("runs").stream()
                .map(run -> run.get("task").asText() + " " + run.get("state").asText())
                .toList();
    }

    @Test
    void shouldShowNothingOldMeanwhileAndTheTruthAfterwards() throws IOException {
        Path out = folder.resolve("out");
        replay(
                "",
                "10:00 'kind':'job','job':'web','groups':[{}]",
                "10:00 " + TASK + "'task':'a','state':'running'",
                "11:00 'kind':'heartbeat'");

        replay(
                "streams: [sources]",
                "11:10 " + TASK + "'task':'a','state':'failed'",
                "11:20 " + TASK + "'task':'b','state':'starting'",
                "12:00 'kind':'heartbeat'");
        assertThat(Called.command("status", out, "--json").json().at("/clusters/0/jobs"))
                .isEmpty();
        assertThat(runs()).containsExactly("a unknown");

        replay("", "13:00 'kind':'heartbeat'");
        assertThat(runs()).containsExactlyInAnyOrder("a failed", "b starting");
        JsonNode figures = Called.command("report", out, "--json").json().at("/groups/0");
        assertThat(figures.get("measuredSeconds").asDouble()).isCloseTo(7200, within(0.01));
        assertThat(figures.get("outageSeconds").asDouble()).isCloseTo(3600, within(0.01));
    }
}
