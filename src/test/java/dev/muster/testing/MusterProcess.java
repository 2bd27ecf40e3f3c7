package dev.muster.testing;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Muster's command line in a JVM of its own, on the test classpath. */
public final class MusterProcess extends Child {
    private MusterProcess(ProcessBuilder builder, Map<String, String> environment) {
        super(builder, environment);
    }

    public static MusterProcess start(String... args) {
        return start(Map.of(), List.of(args));
    }

    public static MusterProcess start(Map<String, String> environment, String... args) {
        return start(environment, List.of(args));
    }

    /** Starts Muster with these variables added. It inherits no {@code NOMAD_*} variable. */
    public static MusterProcess start(Map<String, String> environment, List<String> args) {
        return new MusterProcess(command(args), environment);
    }

    /** Starts Muster with this working directory. */
    public static MusterProcess startIn(Path folder, List<String> args) {
        return new MusterProcess(command(args).directory(folder.toFile()), Map.of());
    }

    /** The process that {@link #start} would run. */
    public static ProcessBuilder command(List<String> args) {
        List<String> command = new ArrayList<>();
        if (System.getProperty("os.name").equals("Linux")) {
            // A build started in the background ignores SIGINT or SIGHUP, and its children would inherit that.
            command.addAll(List.of("env", "--default-signal=INT,HUP"));
        }
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-Xmx1g", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        // A relative entry would be lost in another working directory.
        String classPath = Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .map(entry -> new File(entry).getAbsolutePath())
                .collect(Collectors.joining(File.pathSeparator));
        command.addAll(List.of("-cp", classPath, "dev.muster.cli.Main"));
        command.addAll(args);
        return new ProcessBuilder(command);
    }

    /** Waits for a condition, and fails at once, with Muster's output, if Muster ends first. */
    public void await(String what, Callable<Boolean> condition) {
        awaitWhileAlive(what, condition);
    }

    /** Sends SIGINT, as Ctrl-C does, and returns the exit code. */
    public int interrupt() {
        signal("INT");
        return awaitExit();
    }

    /** Sends SIGTERM and returns the exit code. */
    public int terminate() {
        signal("TERM");
        return awaitExit();
    }
}
