package dev.muster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.Child;
import dev.muster.testing.Output;
import dev.muster.testing.Tools;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The archive, unpacked into a path with a space, on a Java runtime without development tools. */
class ArchiveIT {
    private static final String VERSION = System.getProperty("muster.version");
    private static final Path JDK = Path.of(System.getProperty("java.home"));
    private static final String STORY = "src/test/resources/golden/input.jsonl";

    @TempDir
    static Path scratch;

    private static Path folder;
    private static Path home;
    private static Path runtime;

    @BeforeAll
    static void unpack() throws IOException {
        folder = Files.createDirectory(scratch.resolve("on call"));
        home = folder.resolve("muster-" + VERSION);
        runtime = folder.resolve("jre");
        Child.run(List.of("tar", "-xzf", "target/muster-" + VERSION + ".tar.gz", "-C", folder.toString()), Map.of());
        String modules = Pattern.compile("--add-modules (\\S+)")
                .matcher(Files.readString(home.resolve("docs/getting-started.md")))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        Child.run(
                List.of(JDK.resolve("bin/jlink").toString(), "--add-modules", modules, "--output", runtime.toString()),
                Map.of());
    }

    private static Child muster(Path java, Object... args) {
        return Child.start(
                Stream.concat(Stream.of(home.resolve("scripts/muster")), Stream.of(args))
                        .map(Object::toString)
                        .toList(),
                Map.of("JAVA_HOME", java.toString()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "LICENSE",
                "README.md",
                "CHANGELOG.md",
                "conf/muster.yaml",
                "conf/muster.service",
                "conf/muster.nomad.hcl",
                "conf/grafana-dashboard.json",
                "docs/schemas/records.schema.json"
            })
    void shouldHoldTheProjectsFiles(String file) {
        assertThat(home.resolve(file)).hasSameBinaryContentAs(Path.of(file));
    }

    @Test
    void shouldListTheLibrariesWithTheirLicenses() {
        assertThat(home.resolve("THIRD-PARTY.txt")).content().contains("(BSD-3-Clause) asm ", "flink-runtime");
    }

    @Test
    void shouldSayItsVersionAlsoAfterACommand() {
        try (Child muster = muster(runtime, "drain-check", "--version")) {
            assertThat(muster.awaitExit()).isZero();
            assertThat(muster.stdout()).isEqualTo("muster " + VERSION + "\n");
        }
    }

    @Test
    void shouldRunTheDemo() {
        try (Child demo = muster(runtime, "demo")) {
            assertThat(demo.awaitExit()).as("%s", demo).isZero();
            assertThat(demo.stdout()).contains("is crash-looping", "Open violations");
            assertThat(demo.stderr()).isEmpty();
        }
    }

    @Test
    void shouldRunAndServe() throws IOException {
        Path out = folder.resolve("out");
        Path state = folder.resolve("state");
        try (Child run = muster(runtime, "run", "--input", STORY, "--output", out, "--state", state)) {
            assertThat(run.awaitExit()).as("%s", run).isZero();
        }
        assertThat(state).isDirectoryRecursivelyContaining("glob:**/_metadata");

        String address = "127.0.0.1:" + Tools.freePort();
        try (Child serve = muster(runtime, "serve", "--from", out, "--listen", address)) {
            serve.awaitWhileAlive("the address", () -> serve.stderr().contains("Serving"));
            assertThat(get("http://" + address + "/")).contains("<html");
            serve.awaitWhileAlive(
                    "the metrics", () -> get("http://" + address + "/metrics").contains("job_name=\"web\""));
        }
    }

    private static String get(String url) throws IOException {
        try (InputStream body = URI.create(url).toURL().openStream()) {
            return new String(body.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    @Test
    void shouldRunWithoutWarningsOnTheNewestJavaHere() throws IOException {
        try (Child run = muster(newestJava(), "run", "--input", STORY, "-D", "state.backend.type=rocksdb")) {
            assertThat(run.awaitExit()).as("%s", run).isZero();
            assertThat(run.stderr()).startsWith("Read ").hasLineCount(1);
            assertThat(Output.parse(run.stdout().lines().toList()).rows("job-stats"))
                    .isNotEmpty();
        }
    }

    private static Path newestJava() throws IOException {
        try (Stream<Path> installed = Files.list(JDK.getParent())) {
            return installed.max(Comparator.comparingInt(ArchiveIT::release)).orElseThrow();
        }
    }

    private static int release(Path java) {
        try {
            Matcher version =
                    Pattern.compile("JAVA_VERSION=\"(\\d+)").matcher(Files.readString(java.resolve("release")));
            return version.find() ? Integer.parseInt(version.group(1)) : 0;
        } catch (IOException noJava) {
            return 0;
        }
    }

    @ParameterizedTest
    @CsvSource({"1.8.0_452, Java 8", "11.0.27, Java 11"})
    void shouldSayWhichJavaItNeeds(String version, String name) throws IOException {
        Path old = folder.resolve(name);
        script(old.resolve("bin/java"), "echo 'openjdk version \"" + version + "\"' >&2");

        try (Child demo = muster(old, "demo")) {
            assertThat(demo.awaitExit()).isEqualTo(2);
            assertThat(demo.stderr())
                    .startsWith("muster: Java 17 or later is needed")
                    .endsWith(name + "\n");
        }
    }

    @Test
    void shouldHandItsOwnJarToFlink() throws IOException {
        Path flink = folder.resolve("flink");
        script(flink.resolve("bin/flink"), "cp \"$2\" \"$FLINK_HOME/received\"");

        Child.run(
                List.of(home.resolve("scripts/submit").toString(), "--check", "--output", "out"),
                Map.of("FLINK_HOME", flink.toString()));

        assertThat(Files.mismatch(flink.resolve("received"), home.resolve("muster.jar")))
                .isEqualTo(-1);
    }

    private static void script(Path file, String line) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, "#!/bin/sh\n" + line + "\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }
}
