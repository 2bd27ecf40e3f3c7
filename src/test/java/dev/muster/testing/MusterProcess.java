package dev.muster.testing;

import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** Muster's command line in a JVM of its own, on the test classpath. */
public final class MusterProcess implements AutoCloseable {
    private final Child child;

    private MusterProcess(Child child) {
        this.child = child;
    }

    public static MusterProcess start(String... args) {
        return start(Map.of(), List.of(args));
    }

    public static MusterProcess start(Map<String, String> environment, String... args) {
        return start(environment, List.of(args));
    }

    /** Starts Muster with these variables added. It inherits no {@code NOMAD_*} variable. */
    public static MusterProcess start(Map<String, String> environment, List<String> args) {
        List<String> command = new ArrayList<>();
        if (System.getProperty("os.name").equals("Linux")) {
            // A build started in the background ignores SIGINT, and its children would inherit that.
            command.addAll(List.of("env", "--default-signal=INT"));
        }
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-Xmx1g", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), "dev.muster.cli.Main"));
        command.addAll(args);
        return new MusterProcess(Child.start(command, environment));
    }

    public long pid() {
        return child.pid();
    }

    public boolean isAlive() {
        return child.isAlive();
    }

    public OutputStream stdin() {
        return child.stdin();
    }

    /** All of standard output so far. */
    public String stdout() {
        return child.stdout();
    }

    /** All of standard error so far. */
    public String stderr() {
        return child.stderr();
    }

    /** Waits for the end and returns the exit code. */
    public int awaitExit() {
        return child.awaitExit();
    }

    /** Waits for a condition, and fails at once, with Muster's output, if Muster ends first. */
    public void await(String what, Callable<Boolean> condition) {
        child.awaitWhileAlive(what, condition);
    }

    /** Sends SIGINT, as Ctrl-C does, and returns the exit code. */
    public int interrupt() {
        child.signal("INT");
        return awaitExit();
    }

    /** Sends SIGTERM and returns the exit code. */
    public int terminate() {
        child.signal("TERM");
        return awaitExit();
    }

    /** Sends SIGKILL and waits for the end. */
    public void kill() {
        child.kill();
    }

    /** Kills Muster if it still runs, and drops its output. */
    @Override
    public void close() {
        child.close();
    }

    @Override
    public String toString() {
        return child.toString();
    }
}
