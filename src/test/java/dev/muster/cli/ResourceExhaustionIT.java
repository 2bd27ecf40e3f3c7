package dev.muster.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.muster.testing.Child;
import dev.muster.testing.Tools;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A full disk, a closed pipe and an exhausted heap each end the launcher with exit code 1 and one line. */
@EnabledOnOs(OS.LINUX)
class ResourceExhaustionIT {
    private static final String HEAP = "muster: out of memory; give Java more, as in MUSTER_JAVA_OPTS=-Xmx8g";

    @TempDir
    Path folder;

    /** Runs a script in the test's folder, and gives the lines of standard error that are not progress reports. */
    private List<String> complaints(String script) {
        Map<String, String> variables = Map.of(
                "FOLDER", folder.toString(),
                "MUSTER", Path.of("scripts/muster").toAbsolutePath().toString(),
                "STORY",
                        Path.of("src/test/resources/golden/input.jsonl")
                                .toAbsolutePath()
                                .toString(),
                // Nothing listens there, and a live run waits for it for ever.
                "NOMAD", "http://127.0.0.1:" + Tools.freePort());
        try (Child shell =
                Child.start(List.of("bash", "-o", "pipefail", "-c", "cd \"$FOLDER\"; " + script), variables)) {
            assertThat(shell.awaitExit()).as("%s", shell).isEqualTo(1);
            assertThat(shell.stdout()).isEmpty();
            return shell.stderr()
                    .lines()
                    .filter(line -> !line.matches("Source: .*|No checkpoint in .*|.* WARN .*Nomad.*"))
                    .toList();
        }
    }

    /** The same, in a mount namespace where the folder {@code disk} is a file system without a free block. */
    private List<String> complaintsOnAFullDisk(String script) {
        try (Child probe = Child.start(List.of("unshare", "-rm", "true"), Map.of())) {
            assumeTrue(probe.awaitExit() == 0 || Boolean.parseBoolean(System.getenv("CI")), "no mount namespaces");
        }
        return complaints("mkdir disk; unshare -rm bash -ec 'mount -t tmpfs -o size=4k none disk; echo >disk/filler; "
                + script + "'");
    }

    @Test
    void shouldEndALiveRunWhoseOutputIsFull() {
        assertThat(complaintsOnAFullDisk("\"$MUSTER\" run --nomad $NOMAD --output disk/out"))
                .containsExactly("muster: cannot write to disk/out: No space left on device");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--nomad $NOMAD -D execution.checkpointing.interval=200ms", "--input \"$STORY\""})
    void shouldEndARunWhoseStateIsFull(String source) {
        assertThat(complaintsOnAFullDisk("\"$MUSTER\" run " + source + " --output out --state disk/state"))
                .singleElement()
                .asString()
                .startsWith("muster: cannot write to disk/state");
    }

    @Test
    void shouldEndAReplayWhosePipeIsClosed() {
        assertThat(complaints("\"$MUSTER\" run --input \"$STORY\" | true"))
                .containsExactly("muster: cannot write to standard output: the pipe is closed");
    }

    @Test
    void shouldFailADemoThatCannotBeShownAndNotServeIt() {
        assertThat(complaints("\"$MUSTER\" demo --serve --listen 127.0.0.1:0 >/dev/full"))
                .containsExactly("muster: cannot write to standard output; is the disk full?");
    }

    @Test
    void shouldEndARunThatExhaustsTheHeap() {
        String endlessNodes = "seq -f '{\"kind\":\"node\",\"time\":\"2026-03-02T10:00:00Z\",\"node\":\"%.0f\","
                + "\"attributes\":{\"a\":\"" + "x".repeat(1000) + "\"}}' inf 2>/dev/null";

        assertThat(complaints("MUSTER_JAVA_OPTS+=' -Xmx64m -XX:MaxDirectMemorySize=256m -Djava.io.tmpdir=.'"
                        + " \"$MUSTER\" run --input - --output out < <(" + endlessNodes + ")"))
                .singleElement()
                .asString()
                .startsWith(HEAP);
    }
}
