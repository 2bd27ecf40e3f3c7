package dev.muster.testing;

import java.io.File;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Assumptions;

/**
 * Finds the programs that integration tests start. Asking for a missing one skips the test, or fails it when the
 * environment has {@code CI=true}. Ask in a test or a {@code @Before...} method: in a static initializer a skip is an
 * error.
 */
public final class Tools {
    private static final Set<Integer> PORTS_GIVEN = ConcurrentHashMap.newKeySet();

    private Tools() {}

    public static Path nomad() {
        return nomad(NomadVersion.CURRENT);
    }

    public static Path nomad(NomadVersion version) {
        return require(
                "Nomad " + version,
                Optional.of(home().resolve("nomad-" + version + "/bin/nomad")).filter(Files::isExecutable));
    }

    public static Path consul() {
        return require(
                "Consul", Optional.of(home().resolve("consul-1.7.3/bin/consul")).filter(Files::isExecutable));
    }

    /** A Flink distribution that clones share. Keep a test's configuration, logs and process ids elsewhere. */
    public static Path flinkHome() {
        return require("Flink", Optional.of(home().resolve("flink-2.2.0")).filter(Files::isDirectory));
    }

    public static Path alertmanager() {
        return onPath("prometheus-alertmanager");
    }

    public static Path amtool() {
        return onPath("amtool");
    }

    public static Path prometheus() {
        return onPath("prometheus");
    }

    public static Path systemdAnalyze() {
        return onPath("systemd-analyze");
    }

    public static Path promtool() {
        return onPath("promtool");
    }

    public static Path jq() {
        return onPath("jq");
    }

    public static Path chromium() {
        return onPath("chromium");
    }

    public static Path chromedriver() {
        return onPath("chromedriver");
    }

    /**
     * A loopback port that is free for TCP and UDP, and that this JVM has not been given before. It lies below the
     * range of outgoing connections, so none of those takes it before its server starts or while that restarts.
     */
    public static int freePort() {
        for (int attempt = 0; attempt < 1000; attempt++) {
            int port = ThreadLocalRandom.current().nextInt(10_000, 20_000);
            if (PORTS_GIVEN.add(port) && isFree(port)) {
                return port;
            }
        }
        throw new IllegalStateException("No loopback port from 10000 to 19999 is free");
    }

    private static boolean isFree(int port) {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket tcp = new ServerSocket(port, 1, loopback);
                DatagramSocket udp = new DatagramSocket(port, loopback)) {
            return tcp.isBound() && udp.isBound();
        } catch (IOException taken) {
            return false;
        }
    }

    private static Path home() {
        String chosen = System.getenv().getOrDefault("MUSTER_TOOLS", "");
        String user = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
        return chosen.isEmpty() ? Path.of(user, ".cache", "muster-tools") : Path.of(chosen);
    }

    static Optional<Path> find(String program) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv().getOrDefault("PATH", ""))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst();
    }

    private static Path onPath(String program) {
        return require(program, find(program));
    }

    private static Path require(String name, Optional<Path> found) {
        if (found.isPresent()) {
            return found.get();
        }
        String message = name + " is not installed. Run scripts/install-test-tools.";
        if (Boolean.parseBoolean(System.getenv("CI"))) {
            throw new AssertionError(message);
        }
        return Assumptions.abort(message);
    }
}
