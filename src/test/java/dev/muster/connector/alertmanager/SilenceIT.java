package dev.muster.connector.alertmanager;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.cli.Called;
import dev.muster.testing.Alertmanager;
import dev.muster.testing.Child;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.NomadCluster;
import dev.muster.testing.NomadJob;
import dev.muster.testing.Output;
import dev.muster.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Silences that an operator makes with {@code amtool}, from a real Alertmanager to {@code report} and {@code history}. */
@Order(3)
class SilenceIT {
    private static final List<String> JOBS = List.of("planned", "muted", "elsewhere");

    @TempDir
    private Path folder;

    @Test
    void shouldKeepOnlyMaintenanceOutOfTheErrorBudget() throws IOException {
        Path broken = folder.resolve("broken");
        Path out = folder.resolve("out");
        Path settings = Files.writeString(folder.resolve("muster.yaml"), "rules: {availability: {for: 1s}}");
        try (Alertmanager alertmanager = Alertmanager.start();
                NomadCluster nomad = NomadCluster.builder().clients("a").start()) {
            JOBS.forEach(job -> nomad.submit(
                    NomadJob.app("default", job, 1).failingOn(broken).hcl()));
            JOBS.forEach(nomad::awaitDeployed);
            silence(alertmanager, "add", "job=muted", "--comment=noisy, no maintenance");
            silence(alertmanager, "add", "job=elsewhere", "cluster!=prod", "--comment=maintenance");
            try (MusterProcess muster = MusterProcess.start(
                    "run",
                    "--nomad=" + nomad.url(),
                    "--alertmanager=" + alertmanager.url(),
                    "--cluster=prod",
                    "--config=" + settings,
                    "--output=" + out)) {
                muster.await(
                        "the source to be live",
                        () -> !Output.of(out).rows("sources", "state", "live").isEmpty());
                String id = silence(
                        alertmanager,
                        "add",
                        "alertname=MusterAvailability",
                        "cluster=prod",
                        "job=~plan.+",
                        "--comment=Maintenance: new disks");
                muster.await(
                        "the window", () -> !Output.of(out).rows("maintenance").isEmpty());

                Files.createFile(broken);
                muster.await(
                        "every alert",
                        () -> alertmanager.firing("MusterAvailability").size() == JOBS.size());
                muster.await(
                        "the incidents to be counted",
                        () -> Called.command("report", out, "--json")
                                        .json()
                                        .at("/total/incidents")
                                        .asInt()
                                == JOBS.size());

                for (JsonNode group :
                        Called.command("report", out, "--json").json().get("groups")) {
                    boolean planned = group.get("job").asText().equals("planned");
                    assertThat(group.get(planned ? "maintenanceSeconds" : "downSeconds")
                                    .asDouble())
                            .as("%s", group)
                            .isPositive();
                    assertThat(group.get(planned ? "downSeconds" : "maintenanceSeconds")
                                    .asDouble())
                            .as("%s", group)
                            .isZero();
                    assertThat(group.get("errorBudgetLeft").asDouble() == 1)
                            .as("%s", group)
                            .isEqualTo(planned);
                }

                silence(alertmanager, "expire", id);
                muster.await("the window to end", () -> events(out).size() == 3);
                assertThat(events(out)).containsExactly("window began", "episode firing", "window ended");
            }
        }
    }

    private static List<String> events(Path out) {
        return Called.command("history", out, "planned", "--json")
                .json()
                .get("events")
                .valueStream()
                .filter(event -> event.path("rule").asText().equals("availability") || event.has("window"))
                .map(event ->
                        event.get("kind").asText() + " " + event.get("event").asText())
                .toList();
    }

    private static String silence(Alertmanager alertmanager, String... args) {
        Stream<String> amtool =
                Stream.of(Tools.amtool().toString(), "--alertmanager.url=" + alertmanager.url(), "silence");
        return Child.run(Stream.concat(amtool, Stream.of(args)).toList(), Map.of())
                .strip();
    }
}
