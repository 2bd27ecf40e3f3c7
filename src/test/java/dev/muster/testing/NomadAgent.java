package dev.muster.testing;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One Nomad agent of a {@link NomadCluster}, through all its restarts. */
final class NomadAgent implements AutoCloseable {
    /**
     * As root, a client mounts a file system for each task and rewrites cgroups whose names all clients of a machine
     * share. In a mount namespace of its own, without cgroups, it can leave no mount and disturb no other client.
     */
    private static final List<String> ISOLATED = List.of(
            "unshare",
            "--mount",
            "--propagation",
            "private",
            "sh",
            "-c",
            "umount -R /sys/fs/cgroup && exec \"$@\"",
            "sh");

    /**
     * Nomad 1.9.7 starts no task as root without cgroups, but carries on as any other user. In a user namespace it is
     * {@code nobody} and can still reach root's files.
     */
    private static final List<String> UNPRIVILEGED = List.of("unshare", "--map-user=65534", "--map-group=65534");

    private static final boolean CAN_ISOLATE = canIsolate();

    private final List<String> command = new ArrayList<>();
    private final Path folder;
    private final Deque<Child> runs = new ArrayDeque<>();

    /** Writes the settings. Of the given HCL texts, later ones win. */
    NomadAgent(NomadVersion version, Path folder, boolean client, List<String> settings) {
        this.folder = folder;
        if (client && CAN_ISOLATE) {
            command.addAll(ISOLATED);
            if (version == NomadVersion.OLD) {
                command.addAll(UNPRIVILEGED);
            }
        }
        command.addAll(List.of(Tools.nomad(version).toString(), "agent"));
        try (InputStream loopback = NomadAgent.class.getResourceAsStream("loopback.hcl")) {
            Files.createDirectories(folder);
            Files.copy(loopback, folder.resolve("loopback.hcl"));
            command.add("-config=" + folder.resolve("loopback.hcl"));
            for (int i = 0; i < settings.size(); i++) {
                command.add("-config=" + Files.writeString(folder.resolve(i + ".hcl"), settings.get(i)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        command.add("-data-dir=" + folder.resolve("data"));
    }

    void start() {
        if (!runs.isEmpty() && process().isAlive()) {
            throw new IllegalStateException(folder.getFileName() + " is running");
        }
        // Without cgroups, Nomad 1.9.7 writes a task's limits into the working directory.
        ProcessBuilder agent = new ProcessBuilder(command).directory(folder.toFile());
        // Plugins put their sockets in the temporary folder, and a killed one leaves them there.
        // GOGC trades memory, which a test's small agent can spare, for fewer garbage collections.
        runs.add(new Child(agent, Map.of("TMPDIR", folder.toString(), "GOGC", "400")));
    }

    Child process() {
        return runs.getLast();
    }

    /** Kills the agent with every executor and task that it ever started. */
    void killWithTasks() {
        runs.descendingIterator().forEachRemaining(Child::killAll);
    }

    @Override
    public void close() {
        runs.descendingIterator().forEachRemaining(Child::close);
        unmount();
    }

    /** Finds something only where root may mount but not make a namespace. */
    private void unmount() {
        Path mounts = Path.of("/proc/self/mounts");
        if (Files.exists(mounts)) {
            try (Stream<String> lines = Files.lines(mounts)) {
                lines.map(line -> line.split(" ", -1)[1])
                        .filter(point -> Path.of(point).startsWith(folder))
                        .sorted(Comparator.reverseOrder())
                        .forEach(point -> Child.run(List.of("umount", "--lazy", point), Map.of()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private static boolean canIsolate() {
        if (Tools.find("unshare").isEmpty()) {
            return false;
        }
        try (Child probe =
                Child.start(Stream.concat(ISOLATED.stream(), Stream.of("true")).toList(), Map.of())) {
            return probe.awaitExit() == 0;
        }
    }
}
