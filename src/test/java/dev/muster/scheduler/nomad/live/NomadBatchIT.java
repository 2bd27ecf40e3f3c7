package dev.muster.scheduler.nomad.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.input.update.Update;
import dev.muster.state.cluster.Outcome;
import dev.muster.testing.NomadCluster;
import dev.muster.testing.NomadJob;
import dev.muster.testing.NomadVersion;
import dev.muster.testing.OneJob;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The outcomes of batch work on a real Nomad, as the stream tells them and as a listing does. */
class NomadBatchIT {
    private static final String SIDECAR = """
            task "sidecar" {
              driver = "raw_exec"
              lifecycle {
                hook    = "prestart"
                sidecar = true
              }
              config {
                command = "/bin/sleep"
                args    = ["86400"]
              }
              logs { disabled = true }
            }
            """;

    @ParameterizedTest
    @EnumSource(NomadVersion.class)
    void shouldTellASuccessFromAFailureAndAStop(NomadVersion version) {
        Map<String, Outcome> expected =
                Map.of("succeeds", Outcome.SUCCEEDED, "fails", Outcome.FAILED, "stopped", Outcome.CANCELLED);
        try (NomadCluster nomad =
                        NomadCluster.builder().version(version).clients("a").start();
                Watcher streamed = Watcher.of(nomad.url(), Map.of())) {
            streamed.awaitCaughtUp();
            nomad.submit(batch("succeeds", "exit 0"));
            nomad.submit(batch("fails", "exit 3"));
            nomad.submit(batch("stopped", "exec sleep 86400"));
            nomad.awaitRunning("stopped", 1);
            nomad.delete("/v1/job/stopped");
            streamed.await(
                    "every task to end",
                    () -> nomad.get("/v1/allocations").findValuesAsText("State").stream()
                                    .filter("dead"::equals)
                                    .count()
                            == 2L * expected.size());
            streamed.awaitCaughtUp();

            assertThat(outcomes(streamed)).isEqualTo(expected);
            try (Watcher listed = Watcher.of(nomad.url(), Map.of())) {
                listed.awaitCaughtUp();
                assertThat(outcomes(listed)).isEqualTo(expected);
            }
        }
    }

    private static String batch(String name, String script) {
        return NomadJob.of(name, "batch")
                .inGroup(SIDECAR)
                .restarts(0, "15s")
                .inGroup("reschedule {\n attempts = 0\n unlimited = false\n}")
                .running(script)
                .hcl();
    }

    private static Map<String, Outcome> outcomes(Watcher watcher) {
        Instant now = Instant.now();
        Map<String, OneJob> jobs = new HashMap<>();
        watcher.all(Update::nativeUpdate)
                .forEach(update -> jobs.computeIfAbsent(update.job().job(), id -> new OneJob().advanceTo(now))
                        .apply(Update.of(update)));
        Map<String, Outcome> outcomes = new HashMap<>();
        jobs.forEach((id, job) -> outcomes.put(id, job.stats().outcome()));
        return outcomes;
    }
}
