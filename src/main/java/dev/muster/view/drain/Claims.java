package dev.muster.view.drain;

import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.log.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The nodes that a script was told it may drain, and that count as draining until the scheduler has had time to say so.
 * They are kept only in a file, so they outlast a restart of the server, and bind the output's other readers too.
 */
final class Claims {
    private static final Duration LENGTH = Duration.ofMinutes(2);

    /** A check that began before a claim expired still counts it, so it stays in the file for this much longer. */
    private static final Duration KEPT = Duration.ofHours(1);

    /** A file lock excludes only other processes. */
    private static final Object THREADS = new Object();

    private record Claim(String cluster, String node, Instant until) {}

    /** A verdict, and the claim that follows from it. */
    interface Decision<T> {
        T make() throws IOException;
    }

    private final Path file;

    /** The output folder's file, which counts even for a user who cannot write it. */
    private final Path shared;

    private Claims(Path file, Path shared) {
        this.file = file;
        this.shared = shared;
    }

    /** They are written to the output folder if this user may write there, and else to the user's state folder. */
    static Claims of(Settings settings) {
        if (settings.from() instanceof Endpoint.Local local) {
            Path folder = Path.of(local.path()).toAbsolutePath().normalize();
            Path shared = folder.resolve(".claims.json");
            return new Claims(Files.isWritable(folder) ? shared : inStateFolder(folder.toString()), shared);
        }
        Path file = inStateFolder(String.valueOf(settings.from()));
        return new Claims(file, file);
    }

    private static Path inStateFolder(String output) {
        String state = System.getenv().getOrDefault("XDG_STATE_HOME", "");
        return Path.of(
                state.isEmpty() ? System.getProperty("user.home") + "/.local/state" : state,
                "muster",
                "claims-" + UUID.nameUUIDFromBytes(output.getBytes(StandardCharsets.UTF_8)) + ".json");
    }

    /** By cluster, the ids of the nodes whose claims had not expired at this time. */
    Map<String, Set<String>> heldSince(Instant time) throws IOException {
        return Stream.concat(read(file).stream(), file.equals(shared) ? Stream.empty() : read(shared).stream())
                .filter(claim -> claim.until().isAfter(time))
                .collect(Collectors.groupingBy(Claim::cluster, Collectors.mapping(Claim::node, Collectors.toSet())));
    }

    /** Makes a decision while no other thread or server makes one. Only such a decision may {@link #add} a claim. */
    <T> T exclusively(Decision<T> decision) throws IOException {
        synchronized (THREADS) {
            try (FileChannel lock = openLock()) {
                lock.lock();
                return decision.make();
            }
        }
    }

    private FileChannel openLock() throws IOException {
        try {
            Files.createDirectories(file.toAbsolutePath().getParent());
            return FileChannel.open(Path.of(file + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw failure("write", file, e);
        }
    }

    /** Claims the nodes, or renews their claims, and returns when those expire. */
    Instant add(List<Drain> drains, Instant now) throws IOException {
        Instant until = now.plus(LENGTH).truncatedTo(ChronoUnit.MILLIS);
        List<Claim> claims = new ArrayList<>(read(file));
        claims.removeIf(claim -> claim.until().isBefore(now.minus(KEPT)));
        for (Drain drain : drains) {
            String cluster = drain.cluster().name();
            claims.removeIf(
                    claim -> claim.cluster().equals(cluster) && drain.nodes().contains(claim.node()));
            drain.nodes().forEach(node -> claims.add(new Claim(cluster, node, until)));
        }
        Path next = Path.of(file + ".new");
        try {
            Files.deleteIfExists(next);
            Files.write(next, Json.bytes(claims), StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
            Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw failure("write", file, e);
        }
        return until;
    }

    private static List<Claim> read(Path file) throws IOException {
        try {
            return Files.exists(file) ? List.of(Json.read(Files.readAllBytes(file), Claim[].class)) : List.of();
        } catch (IOException | UncheckedIOException e) {
            throw failure("read", file, e);
        }
    }

    private static IOException failure(String verb, Path file, Exception cause) {
        return new IOException(
                "cannot %s the claims in %s (%s)"
                        .formatted(verb, file, cause.getClass().getSimpleName()),
                cause);
    }
}
