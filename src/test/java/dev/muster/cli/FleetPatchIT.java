package dev.muster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.contract.Manual;
import dev.muster.testing.Child;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.NomadCluster;
import dev.muster.testing.NomadJob;
import dev.muster.testing.Output;
import dev.muster.testing.Tools;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's loop, as it is printed there, against a real Nomad. */
class FleetPatchIT {
    private static final String QUICK_MOVES = """
            migrate {
              health_check     = "task_states"
              min_healthy_time = "1s"
            }
            """;

    /** With four instances on three nodes and a budget of one, only a paced drain is safe. */
    private static final String WEB =
            NomadJob.service("web", 4).updating(4, "100ms").inGroup(QUICK_MOVES).hcl();

    /** It is stranded by every drain, so the loop must wait for each instance to come back. */
    private static final String DATABASE = NomadJob.service("db", 3)
            .inJob("constraint { distinct_hosts = true }")
            .updating(3, "100ms")
            .inGroup(QUICK_MOVES)
            .hcl();

    @TempDir
    Path home;

    @Test
    void shouldDrainAndReturnEveryNodeWithoutAViolation() throws IOException {
        Path config = Files.writeString(
                home.resolve("muster.yaml"),
                "rules: {availability: {for: 0s, grace: 0s, updateGrace: 0s}, system-outage: {for: 0s}}");
        Path out = home.resolve("out");
        try (NomadCluster nomad =
                NomadCluster.builder().clients("a", "b", "c", "spare").start()) {
            nomad.cli("node", "eligibility", "-disable", nomad.nodeId("spare"));
            nomad.submit(ingress());
            nomad.submit(WEB);
            nomad.submit(DATABASE);
            nomad.awaitDeployed("web");
            nomad.awaitDeployed("db");
            nomad.awaitDeployed("ingress");
            try (MusterProcess muster = MusterProcess.start(
                    "run", "--nomad", nomad.url(), "--output", out.toString(), "--config", config.toString())) {
                muster.await("its output", () -> Files.isDirectory(out.resolve("sources")));
                JsonNode before = Called.command("drain-check", out, "--timeout", "2m", "--json", "a")
                        .json();
                assertThat(before.get("stranded").findValuesAsText("job")).containsExactly("db");

                runTheLoop(nomad);

                assertThat(Files.readAllLines(home.resolve("patched")))
                        .as("each node, and how many tasks ran on it while it was patched")
                        .containsExactlyInAnyOrder(
                                nomad.nodeId("a") + " 0",
                                nomad.nodeId("b") + " 0",
                                nomad.nodeId("c") + " 0",
                                nomad.nodeId("spare") + " 0");
                assertThat(nomad.get("/v1/nodes"))
                        .filteredOn(node ->
                                !node.get("SchedulingEligibility").asText().equals("eligible"))
                        .extracting(node -> node.get("Name").asText())
                        .containsExactly("spare");
                assertThat(Files.readString(home.resolve("said")))
                        .contains("nothing of default/ingress (main) would serve");
                nomad.awaitRunning("db", 3);
                assertThat(Called.command("drain-check", out, "--paced", "--wait", "2m", "a")
                                .exit())
                        .isZero();
                Output output = Output.of(out);
                assertThat(output.rows("runs", "reason", "maintenance")).hasSizeGreaterThanOrEqualTo(7);
                assertThat(output.rows("sla-violations", "rule", "availability"))
                        .isEmpty();
                assertThat(output.rows("sla-violations", "rule", "system-outage"))
                        .isEmpty();
                assertThat(output.records("job-coverage").stream()
                                .map(row -> row.at("/groups/main/available").asInt())
                                .dropWhile(nodes -> nodes < 3))
                        .as("the nodes where the ingress serves, from when it is first seen on all")
                        .contains(1)
                        .doesNotContain(0);
            }
        }
    }

    /** On a node that was patched it starts only once the loop waits for it, so it is out unless the loop does. */
    private String ingress() {
        String warmUp = "cd '%s'; [ -e patched ] || exit 0; until grep -q 'Waiting.*ingress' said; do sleep 0.2; done";
        return NomadJob.of("ingress", "system")
                .inGroup("""
                        task "warm-up" {
                          driver = "raw_exec"
                          lifecycle { hook = "prestart" }
                          config {
                            command = "/bin/sh"
                            args    = ["-c", "%s"]
                          }
                        }
                        """.formatted(warmUp.formatted(home)))
                .hcl();
    }

    private void runTheLoop(NomadCluster nomad) throws IOException {
        String muster = MusterProcess.command(List.of()).command().stream()
                .map(word -> "'" + word + "'")
                .collect(Collectors.joining(" "));
        script("scripts/muster", "exec " + muster + " \"$@\"");
        script("scripts/patch-node", """
                running=$(nomad operator api "/v1/node/$1/allocations" </dev/null | jq 'map(select(.ClientStatus == "running")) | length')
                echo "$1 $running" >>patched
                """);
        String loop = Manual.page("drains.md")
                .section("Patching a fleet")
                .examples("sh")
                .iterator()
                .next();
        Map<String, String> environment = new HashMap<>(nomad.environment());
        environment.put(
                "PATH",
                String.join(
                        File.pathSeparator,
                        home.resolve("scripts").toString(),
                        Tools.nomad().getParent().toString(),
                        Tools.jq().getParent().toString(),
                        System.getenv("PATH")));
        Child.run(List.of("bash", "-c", "cd '" + home + "' || exit\nexec 2> >(tee said >&2)\n" + loop), environment);
    }

    private void script(String name, String body) throws IOException {
        Path file = home.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, "#!/bin/sh\n" + body);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }
}
