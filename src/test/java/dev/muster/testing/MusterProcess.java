package dev.muster.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** Muster's command line in a JVM of its own. */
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
        return command(List.of(), args);
    }

    /** The same, with more options for the JVM. */
    public static ProcessBuilder command(List<String> jvmOptions, List<String> args) {
        List<String> command = new ArrayList<>();
        if (System.getProperty("os.name").equals("Linux")) {
            // A build started in the background ignores SIGINT or SIGHUP, and its children would inherit that.
            command.addAll(List.of("env", "--default-signal=INT,HUP"));
        }
        command.addAll(MusterJvm.command(jvmOptions));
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
