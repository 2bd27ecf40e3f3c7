package dev.muster.testing;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.awaitility.core.ConditionTimeoutException;
import org.awaitility.pollinterval.PollInterval;

/** A process that a test started, with its output in files. It and its descendants end with the JVM at the latest. */
public sealed class Child implements AutoCloseable permits MusterProcess {
    /** How long a fixture waits for anything. It is reached only by a failure, so it allows for a crowded machine. */
    public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("muster.patience", 180));

    /** Ends a short wait soon, and keeps a long one from spending the CPU time that it waits for. */
    public static final PollInterval BACKING_OFF = (poll, previous) -> Duration.ofMillis(Math.min(25L * poll, 500));

    private static final Set<Child> OPEN = ConcurrentHashMap.newKeySet();

    private static volatile boolean exiting;

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            exiting = true;
            OPEN.forEach(Child::close);
        }));
    }

    private final Process process;
    private final Path folder;
    private final Set<ProcessHandle> offspring = ConcurrentHashMap.newKeySet();

    Child(ProcessBuilder builder, Map<String, String> environment) {
        builder.environment().keySet().removeIf(name -> name.matches("(NOMAD|CONSUL|VAULT)_.*"));
        // For scripts/muster: the optimizing compiler doubles the CPU time of a short run.
        builder.environment().put("MUSTER_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        builder.environment().putAll(environment);
        try {
            folder = Files.createTempDirectory("muster-child");
            process = builder.redirectOutput(folder.resolve("out").toFile())
                    .redirectError(folder.resolve("err").toFile())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        OPEN.add(this);
        if (exiting) {
            // Tests run on during the shutdown hook, which would miss this process.
            close();
            throw new IllegalStateException("The JVM is exiting");
        }
    }

    /** Starts a program. It inherits no variable that could point it at somebody's real Nomad, Consul or Vault. */
    public static Child start(List<String> command, Map<String, String> environment) {
        return new Child(new ProcessBuilder(command), environment);
    }

    /** Runs a program to its end and returns its standard output. Any exit code but 0 fails the test. */
    public static String run(List<String> command, Map<String, String> environment) {
        try (Child child = start(command, environment)) {
            return child.awaitSuccess();
        }
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public OutputStream stdin() {
        return process.getOutputStream();
    }

    /** All of standard output so far. */
    public String stdout() {
        return read("out");
    }

    /** All of standard error so far. */
    public String stderr() {
        return read("err");
    }

    /** Waits for the end and returns the exit code. */
    public int awaitExit() {
        try {
            if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                throw new AssertionError("The process has not ended. " + this);
            }
            return process.exitValue();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    String awaitSuccess() {
        if (awaitExit() != 0) {
            throw new AssertionError("The process ended with exit code " + process.exitValue() + ". " + this);
        }
        return stdout();
    }

    /** Waits for a condition, and fails at once, with this process's output, if the process ends first. */
    public void awaitWhileAlive(String what, Callable<Boolean> condition) {
        try {
            await(what)
                    .atMost(PATIENCE)
                    .pollInSameThread()
                    .pollDelay(Duration.ZERO)
                    .pollInterval(BACKING_OFF)
                    .until(() -> {
                        boolean alive = isAlive();
                        boolean met = condition.call();
                        if (!met && !alive) {
                            throw new AssertionError(
                                    "The process ended while the test waited for " + what + ". " + this);
                        }
                        return met;
                    });
        } catch (ConditionTimeoutException e) {
            throw new AssertionError("The test waited in vain for " + what + ". " + this, e);
        }
    }

    /** Sends a signal, such as {@code INT} or {@code STOP}, if the process is still there. */
    public void signal(String name) {
        if (isAlive()) {
            signal(name, process.toHandle());
        }
    }

    /** Sends SIGKILL to this process alone. Its descendants run on until {@link #close}. */
    public void kill() {
        if (isAlive()) {
            freeze(process.toHandle());
            process.destroyForcibly();
            awaitExit();
        }
    }

    /** Sends SIGKILL to this process and its descendants. The output can still be read. */
    public void killAll() {
        kill();
        List.copyOf(offspring).stream()
                .filter(orphan -> orphan.parent().filter(offspring::contains).isEmpty())
                .forEach(this::freeze);
        offspring.forEach(ProcessHandle::destroyForcibly);
        offspring.clear();
    }

    @Override
    public void close() {
        if (OPEN.remove(this)) {
            killAll();
            delete(folder);
        }
    }

    @Override
    public String toString() {
        return "Its output:\n" + tail(stdout()) + "\nIts errors:\n" + tail(stderr());
    }

    /** Notes a process's descendants, which cannot be traced once it is dead. Stopped first, it starts no more. */
    private void freeze(ProcessHandle parent) {
        if (parent.isAlive() && parent.children().findAny().isPresent()) {
            signal("STOP", parent);
            parent.descendants().forEach(offspring::add);
        }
    }

    private static void signal(String name, ProcessHandle target) {
        try {
            new ProcessBuilder("sh", "-c", "kill -s " + name + " " + target.pid())
                    .start()
                    .onExit()
                    .join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String read(String file) {
        try {
            return new String(Files.readAllBytes(folder.resolve(file)), StandardCharsets.UTF_8);
        } catch (NoSuchFileException closed) {
            throw new IllegalStateException("The output is gone: the process was closed", closed);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String tail(String text) {
        return text.substring(Math.max(0, text.length() - 6000));
    }

    /** Deletes a folder, trying again while a dying process still writes there. */
    static void delete(Path folder) {
        await().atMost(PATIENCE)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .ignoreExceptions()
                .until(() -> {
                    org.apache.flink.util.FileUtils.deleteDirectory(folder.toFile());
                    return true;
                });
    }
}
