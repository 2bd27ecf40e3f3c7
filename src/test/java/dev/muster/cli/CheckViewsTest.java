package dev.muster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.job.Rig;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code status} and {@code drain-check} say of service checks. */
class CheckViewsTest {
    @TempDir
    static Path folder;

    private static Path output;

    /** Each job has a budget of 1, and one instance on each of its own two nodes. */
    @BeforeAll
    static void replay() throws Exception {
        List<String> lines = new ArrayList<>();
        Map.of(
                        "failing", "\"checks\": [{\"name\": \"alive\", \"status\": \"failing\"}]",
                        "unknown", "\"checkResults\": \"unknown\"",
                        "unseen", "\"checkResults\": \"unseen\"")
                .forEach((job, checks) -> lines.addAll("""
                        {%1$s, "kind": "job", "groups": [{"count": 2, "maxUnavailable": 1}]}
                        {%1$s, "kind": "task", "task": "t0", "instance": 0, "node": "%2$s-0", "state": "running", %3$s}
                        {%1$s, "kind": "task", "task": "t1", "instance": 1, "node": "%2$s-1", "state": "running"}
                        """.formatted(
                        "\"time\": \"2026-01-01T10:00:00Z\", \"job\": \"" + job + "\"", job, checks).lines().toList()));
        output = Rig.replayWhole(lines, "").writeTo(folder);
    }

    @ParameterizedTest
    @CsvSource({
        "failing-0, 0, SAFE",
        "failing-1, 1, default/failing",
        "unknown-0, 0, SAFE",
        "unknown-1, 3, 1 instance whose checks are unknown on unknown-0",
        "unknown-0 unknown-1, 1, default/unknown",
        "unseen-1, 3, 1 instance whose checks nobody polls on unseen-0",
        "--trust-deployment unseen-1, 0, Checks are not seen for default/unseen",
        "--allow unseen unseen-1, 0, SAFE",
        "unseen-0 unseen-1, 1, default/unseen",
        "--trust-deployment unknown-1, 3, whose checks are unknown"
    })
    void shouldCallNoDrainSafeThatDependsOnAnUnknownResult(String nodes, int exit, String says) {
        Called called = Called.call(new DrainCheckCommand(), output, ("--allow-stale " + nodes).split(" "));

        assertThat(called.out()).contains(says);
        assertThat(called.exit()).isEqualTo(exit);
    }

    @Test
    void shouldSayWhatIsKnownOfEachJobsChecks() {
        assertThat(Called.call(new StatusCommand(), output, "--all").out())
                .containsPattern("default/failing +service +degraded .*failing check: alive")
                .containsPattern("default/unknown +service +unknown .*the checks of 1 task are unknown")
                .containsPattern("default/unseen +service +ok .*checks are not seen");
    }
}
