package dev.muster.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.MusterProcess;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.apache.flink.util.FileUtils;

/** A folder in which Muster runs, with its settings, its state, and the input and output that belong to that state. */
record Fixture(Path folder) {
    /** Has a folder for each release. */
    static final Path RELEASES = Path.of("src/test/resources/stored");

    /** A savepoint holds absolute paths. Those under this one are the same on every Linux machine. */
    static final String HERE = "/proc/self/cwd/";

    static Fixture unpack(Path archive, Path folder) throws IOException {
        try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(archive))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path file = folder.resolve(entry.getName());
                Files.createDirectories(file.getParent());
                Files.copy(zip, file);
            }
        }
        return new Fixture(folder);
    }

    Path file(String name) {
        return folder.resolve(name);
    }

    /** Starts a run that resumes from the folder's state, if it has any, and leaves a savepoint there when it stops. */
    MusterProcess run(int parallelism, String backend, String... options) {
        List<String> args = new ArrayList<>(List.of("run", "--config", "settings.yaml", "--state", HERE + "state"));
        args.addAll(List.of("--parallelism", Integer.toString(parallelism), "-D", "state.backend.type=" + backend));
        args.addAll(List.of(options));
        return MusterProcess.startIn(folder, args);
    }

    /** The newest one. */
    Path savepoint() throws IOException {
        return files().stream()
                .filter(file -> file.startsWith(file("state/savepoints")) && file.endsWith("_metadata"))
                .max(Comparator.comparingLong(file -> file.toFile().lastModified()))
                .orElseThrow(() -> new AssertionError("The run has left no savepoint"))
                .getParent();
    }

    /** Packs the folder with its savepoint as the only state, and refuses if a file tells where it was made. */
    void pack(Path archive, List<String> privateTexts) throws IOException {
        FileUtils.deleteDirectory(file("state/checkpoints").toFile());
        Files.delete(file("state/lock"));
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(packed)) {
            for (Path file : files()) {
                byte[] content = Files.readAllBytes(file);
                // Flink writes the strings in state with one byte for each ASCII character, as the rest does.
                String text = new String(content, StandardCharsets.ISO_8859_1);
                assertThat(privateTexts).as("what %s must not hold", file).noneMatch(text::contains);
                zip.putNextEntry(new ZipEntry(folder.relativize(file).toString()));
                zip.write(content);
            }
        }
        Files.write(archive, packed.toByteArray());
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(Files::isRegularFile).sorted().toList();
        }
    }
}
