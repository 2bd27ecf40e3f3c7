package dev.muster.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NomadClusterIT {

    @Test
    void shouldRunTasksUnderAclsAndTlsAndLeaveNoneBehind(@TempDir Path pids) throws IOException {
        ProcessHandle task;
        ProcessHandle executor;
        try (NomadCluster nomad =
                NomadCluster.builder().clients("a").acl().mutualTls().start()) {
            nomad.submit(NomadJob.of("agent", "system")
                    .running("echo $$ > " + pids + "/${node.unique.name}; exec sleep 3600")
                    .hcl());
            nomad.awaitRunning("agent", 1);
            await().atMost(Child.PATIENCE).ignoreExceptions().until(() -> Files.size(pids.resolve("a")) > 0);
            task = ProcessHandle.of(
                            Long.parseLong(Files.readString(pids.resolve("a")).strip()))
                    .orElseThrow();
            executor = task.parent().orElseThrow();

            nomad.stopServer();
            nomad.startServer();
            assertThat(nomad.cli("node", "status", "-verbose")).contains(nomad.nodeId("a"));
        }

        // A dead process that nobody has collected yet counts as alive, but has no command.
        await().atMost(Child.PATIENCE)
                .until(() -> task.info().command().isEmpty()
                        && executor.info().command().isEmpty());
    }
}
