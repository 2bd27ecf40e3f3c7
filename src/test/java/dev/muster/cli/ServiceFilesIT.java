package dev.muster.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.muster.testing.Child;
import dev.muster.testing.NomadCluster;
import dev.muster.testing.NomadJob;
import dev.muster.testing.Output;
import dev.muster.testing.Tools;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** The systemd unit and the Nomad job in {@code conf}. */
class ServiceFilesIT {
    private static final Path UNIT = Path.of("conf/muster.service");

    @TempDir
    Path folder;

    /** What systemd has against a unit. For an unknown key or a bad value it only warns, and exits with 0. */
    private String complaints(String unit) throws IOException {
        Path file = Files.writeString(
                folder.resolve("muster.service"),
                unit.replace("/opt/muster", Path.of("").toAbsolutePath().toString()));
        try (Child verify =
                Child.start(List.of(Tools.systemdAnalyze().toString(), "verify", file.toString()), Map.of())) {
            int exit = verify.awaitExit();
            // It also reports on the machine's own units.
            return verify.stderr()
                    .lines()
                    .filter(line -> exit != 0 || line.contains("muster"))
                    .collect(Collectors.joining("\n"));
        }
    }

    @Test
    void shouldShipAUnitThatSystemdAccepts() throws IOException {
        String unit = Files.readString(UNIT);

        assertThat(complaints(unit)).isEmpty();
        assertThat(complaints(unit.replace("Restart=always", "Restart=ever"))).contains("ever");
    }

    @Test
    void shouldCallMusterInTheUnitAsItUnderstands() throws IOException {
        assertThat(Pattern.compile("scripts/muster (.+)")
                        .matcher(Files.readString(UNIT))
                        .results())
                .extracting(call -> new CommandLine(Main.class)
                        .parseArgs(call.group(1).split(" "))
                        .subcommand()
                        .commandSpec()
                        .name())
                .containsExactly("run", "check");
    }

    @Test
    void shouldKeepOtherUsersOutInTheUnit() throws IOException {
        assertThat(Files.readAllLines(UNIT))
                .contains("StateDirectoryMode=0700", "UMask=0077")
                .anyMatch(line -> line.matches("ExecStart=.* --serve --password-file .+"));
    }

    /** The real launcher, beside a jar that stands for the classes under test. */
    private Path install() throws IOException {
        Path home = folder.resolve("home");
        Files.copy(
                Path.of("scripts/muster"),
                Files.createDirectories(home.resolve("scripts")).resolve("muster"),
                StandardCopyOption.COPY_ATTRIBUTES);
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes()
                .put(
                        Attributes.Name.CLASS_PATH,
                        Pattern.compile(File.pathSeparator)
                                .splitAsStream(System.getProperty("java.class.path"))
                                .map(entry -> Path.of(entry).toUri().toString())
                                .collect(Collectors.joining(" ")));
        new JarOutputStream(Files.newOutputStream(home.resolve("muster.jar")), manifest).close();
        return home;
    }

    private static String logs(NomadCluster nomad) {
        return nomad.cli("alloc", "logs", "-stderr", "-job", "muster");
    }

    @Test
    void shouldShipANomadJobThatRunsReloadsAndStopsCleanly() throws IOException {
        // It watches another region than the one that it runs in, whose name a task inherits.
        try (NomadCluster nomad = NomadCluster.builder().clients("a").start();
                NomadCluster watched =
                        NomadCluster.builder().hcl("region = \"eu\"").start()) {
            watched.submit(NomadJob.app("default", "web", 0).hcl());
            Path settings = Files.writeString(folder.resolve("muster.yaml"), "nomad: {url: '" + watched.url() + "'}");
            Path password = Files.writeString(folder.resolve("password"), "s3cret");
            int port = Tools.freePort();
            Files.setPosixFilePermissions(
                    Files.createDirectory(folder.resolve("state")), PosixFilePermissions.fromString("rwxr-xr-x"));
            nomad.cli(
                    "job",
                    "run",
                    "-detach",
                    "-var=node=a",
                    "-var=user=",
                    "-var=memory=1024",
                    "-var=home=" + install(),
                    "-var=config=" + settings,
                    "-var=data=" + folder,
                    "-var=port=" + port,
                    "-var=password_file=" + password,
                    Path.of("conf/muster.nomad.hcl").toAbsolutePath().toString());
            nomad.awaitRunning("muster", 1);
            String allocation =
                    nomad.get("/v1/job/muster/allocations").at("/0/ID").asText();
            await("Nomad's check of /healthz")
                    .atMost(Child.PATIENCE)
                    .until(() -> nomad.get("/v1/allocation/" + allocation + "/checks")
                            .findValuesAsText("Status")
                            .equals(List.of("success")));
            assertThat(Output.of(folder.resolve("out")).rows("job-stats", "job", "web"))
                    .hasSize(1);
            assertThatThrownBy(() -> URI.create("http://127.0.0.1:" + port + "/metrics")
                            .toURL()
                            .openStream()
                            .close())
                    .hasMessageContaining("401");

            nomad.cli("alloc", "signal", "-s", "SIGHUP", allocation);
            await("the reload")
                    .atMost(Child.PATIENCE)
                    .pollInterval(Duration.ofSeconds(1))
                    .until(() -> logs(nomad).contains("The new settings are running"));

            nomad.cli("job", "stop", "-detach", "muster");
            await("the stop")
                    .atMost(Child.PATIENCE)
                    .until(() -> nomad.get("/v1/allocation/" + allocation)
                            .path("ClientStatus")
                            .asText()
                            .equals("complete"));
            assertThat(nomad.get("/v1/allocation/" + allocation)
                            .at("/TaskStates/muster/Restarts")
                            .asInt(-1))
                    .isZero();
            assertThat(logs(nomad)).contains("Stopped.").doesNotContain("No savepoint");
            assertPrivate(folder.resolve("out"));
            assertPrivate(folder.resolve("state"));
        }
    }

    private static void assertPrivate(Path tree) throws IOException {
        try (Stream<Path> files = Files.walk(tree)) {
            assertThat(files)
                    .hasSizeGreaterThan(1)
                    .allSatisfy(file -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                            .as("%s", file)
                            .endsWith("------"));
        }
    }
}
