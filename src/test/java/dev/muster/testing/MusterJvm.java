package dev.muster.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The {@code java} command that starts Muster, tuned for short runs.
 *
 * <p>Failsafe names the folder of the packaged jars in {@code muster.jars}. Muster then runs from those, with a
 * class-data archive that saves a third of a start's CPU time. Elsewhere the jars may be stale, so it runs on the test
 * class path, whose folders Java cannot archive.
 */
final class MusterJvm {
    private static final List<String> CLASSES = classes(System.getProperty("muster.jars"));

    private MusterJvm() {}

    /** The command up to Muster's own arguments. The given JVM options win over the others. */
    static List<String> command(List<String> options) {
        return java(CLASSES, options);
    }

    private static List<String> classes(String jars) {
        if (jars == null) {
            // A relative entry would be lost in another working directory.
            return List.of(
                    "-cp",
                    Pattern.compile(File.pathSeparator)
                            .splitAsStream(System.getProperty("java.class.path"))
                            .map(entry -> new File(entry).getAbsolutePath())
                            .collect(Collectors.joining(File.pathSeparator)));
        }
        String classPath = jars + "/muster.jar" + File.pathSeparator + jars + "/lib/*";
        // scripts/muster looks for the archive under this name too, so it must not appear half written.
        Path archive = Path.of(jars, "muster.jsa");
        Path unfinished = Path.of(jars, "muster.jsa.new");
        List<String> training = java(List.of("-cp", classPath), List.of("-XX:ArchiveClassesAtExit=" + unfinished));
        training.set(training.size() - 1, "dev.muster.cli.ClassDataTraining");
        Child.run(training, Map.of());
        try {
            Files.move(unfinished, archive, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return List.of("-cp", classPath, "-XX:SharedArchiveFile=" + archive);
    }

    private static List<String> java(List<String> classes, List<String> options) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-Xmx1g", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        // As in scripts/muster: Flink's two RPC systems would each wake a hundred times a second.
        command.add("-Dpekko.scheduler.tick-duration=100ms");
        command.addAll(classes);
        command.addAll(options);
        command.add("dev.muster.cli.Main");
        return command;
    }
}
