package dev.muster.view.drain;

import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.log.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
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
import java.util.stream.Collectors;

/**
 * The nodes that a script was told it may drain, and that count as draining until the scheduler has had time to say so.
 * They are kept only in a file, so a restart of the server loses none.
 */
public final class Claims {
    private static final Duration LENGTH = Duration.ofMinutes(2);

    /** A check that began before a claim expired still counts it, so it stays in the file for this much longer. */
    private static final Duration KEPT = Duration.ofHours(1);

    private record Claim(String cluster, String node, Instant until) {}

    private final Path file;

    Claims(Path file) {
        this.file = file;
    }

    /** The claims of the server at this port: in its output folder if it may write there, else in its user's state folder. */
    public static Claims ofServer(Settings settings, int port) {
        String name = "claims-" + port + ".json";
        if (settings.from() instanceof Endpoint.Local folder && Files.isWritable(Path.of(folder.path()))) {
            return new Claims(Path.of(folder.path(), "." + name));
        }
        String state = System.getenv().getOrDefault("XDG_STATE_HOME", "");
        return new Claims(
                Path.of(state.isEmpty() ? System.getProperty("user.home") + "/.local/state" : state, "muster", name));
    }

    /** By cluster, the ids of the nodes whose claims had not expired at this time. */
    Map<String, Set<String>> heldSince(Instant time) throws IOException {
        return read().stream()
                .filter(claim -> claim.until().isAfter(time))
                .collect(Collectors.groupingBy(Claim::cluster, Collectors.mapping(Claim::node, Collectors.toSet())));
    }

    /** Claims the nodes, or renews their claims, and returns when those expire. */
    synchronized Instant add(List<Drain> drains, Instant now) throws IOException {
        Instant until = now.plus(LENGTH).truncatedTo(ChronoUnit.MILLIS);
        List<Claim> claims = new ArrayList<>(read());
        claims.removeIf(claim -> claim.until().isBefore(now.minus(KEPT)));
        for (Drain drain : drains) {
            String cluster = drain.cluster().name();
            claims.removeIf(
                    claim -> claim.cluster().equals(cluster) && drain.nodes().contains(claim.node()));
            drain.nodes().forEach(node -> claims.add(new Claim(cluster, node, until)));
        }
        Path next = Path.of(file + ".new");
        try {
            Files.createDirectories(file.toAbsolutePath().getParent());
            Files.deleteIfExists(next);
            Files.write(next, Json.bytes(claims), StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
            Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw failure("write", e);
        }
        return until;
    }

    private List<Claim> read() throws IOException {
        try {
            return Files.exists(file) ? List.of(Json.read(Files.readAllBytes(file), Claim[].class)) : List.of();
        } catch (IOException | UncheckedIOException e) {
            throw failure("read", e);
        }
    }

    private IOException failure(String verb, Exception cause) {
        return new IOException(
                "serve cannot %s its claims in %s (%s)"
                        .formatted(verb, file, cause.getClass().getSimpleName()),
                cause);
    }
}
