package dev.muster.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.muster.testing.Child;
import dev.muster.testing.NomadCluster;
import dev.muster.testing.NomadJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What {@code scripts/muster run} takes while it follows a real Nomad in which nothing happens. It needs Linux. */
final class Idle {
    private static final int SERVICES = 3;
    private static final int TASKS_PER_SERVICE = 3;
    private static final Pattern RESIDENT = Pattern.compile("VmRSS:\\s+(\\d+) kB");

    private Idle() {}

    static Table measure(Lab lab) throws IOException, InterruptedException {
        String launcher = Release.current().launcher().toString();
        Duration period = Duration.ofSeconds(lab.options.size(90, 20));
        try (NomadCluster nomad =
                NomadCluster.builder().clients("one", "two", "three").start()) {
            for (int i = 0; i < SERVICES; i++) {
                nomad.submit(NomadJob.app("default", "service-" + i, TASKS_PER_SERVICE)
                        .hcl());
                nomad.awaitDeployed("service-" + i);
            }
            List<String> command = List.of(
                    launcher,
                    "run",
                    "--nomad",
                    nomad.url(),
                    "--output",
                    lab.output().toString(),
                    "--state",
                    lab.file("state").toString());
            try (Child muster = Child.start(command, Map.of())) {
                Lab.progress("idle: warming up");
                Thread.sleep(period.toMillis());
                double before = Meter.cpuSeconds(muster);
                Thread.sleep(period.toMillis());
                double percent = 100 * (Meter.cpuSeconds(muster) - before) / period.toSeconds();
                double megabytes = residentBytes(muster) / 1e6;
                String status = Child.run(
                        List.of(launcher, "status", "--from", lab.output().toString(), "--json"), Map.of());
                if (!new ObjectMapper()
                        .readTree(status)
                        .at("/clusters/0/freshness/state")
                        .asText()
                        .equals("live")) {
                    throw new BenchFailure("the idle run is not live: " + muster);
                }
                Table table = new Table(
                        "An idle live run on real Nomad", "Of a core (target 3%)", "Resident (target 400 MB)");
                table.add(Table.number(percent, 1) + "%", Table.number(megabytes, 0) + " MB");
                return table;
            }
        }
    }

    private static long residentBytes(Child process) throws IOException {
        String status = Files.readString(Path.of("/proc", Long.toString(process.pid()), "status"));
        return 1024
                * Long.parseLong(RESIDENT.matcher(status)
                        .results()
                        .findFirst()
                        .orElseThrow()
                        .group(1));
    }
}
