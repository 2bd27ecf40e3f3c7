package dev.muster.bench;

import dev.muster.bench.workload.Workload;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A version of Muster as its users have it: a {@code scripts/muster} that starts a new JVM for each command. */
record Release(Path launcher) {
    static final String EARLIER = "0.2.0";

    private static final String EARLIER_COMMIT = "ecec133";
    private static final Path LAUNCHER = Path.of("scripts", "muster");

    /** That of this working tree. */
    static Release current() {
        return built(ownLauncher());
    }

    /** @param launcher null to take the release out of this clone's history, into {@code target} */
    static Release earlier(@Nullable Path launcher) throws IOException {
        if (launcher != null) {
            return built(launcher);
        }
        Path clone = ownLauncher().getParent().getParent();
        Path tree = clone.resolve("target").resolve("release-" + EARLIER);
        if (!Files.exists(tree.resolve("target/muster.jar"))) {
            Lab.progress("building %s in %s", EARLIER, tree);
            String tar = Files.createDirectories(tree).resolve("source.tar").toString();
            Call.run(List.of("git", "-C", clone.toString(), "archive", "--output", tar, EARLIER_COMMIT))
                    .requireSuccess();
            Call.run(List.of("tar", "-xf", tar, "-C", tree.toString())).requireSuccess();
        }
        return built(tree.resolve(LAUNCHER));
    }

    private static Path ownLauncher() {
        return Path.of(System.getProperty("muster.launcher"));
    }

    /** A launcher's first call builds the jar and the class-data archive, which must not count against a command. */
    private static Release built(Path launcher) {
        Release release = new Release(launcher);
        Call.run(release.command(List.of("--version"))).requireSuccess();
        return release;
    }

    List<String> command(List<String> arguments, String... more) {
        List<String> command = new ArrayList<>(List.of(launcher.toString()));
        command.addAll(arguments);
        command.addAll(List.of(more));
        return command;
    }

    /** Replays a workload into a new folder, and checks the counts. */
    Call replay(Workload workload, Path output, String... options) {
        List<String> run = List.of("run", "--input", workload.file().toString(), "--output", output.toString());
        Call call = Call.run(command(run, options)).requireSuccess();
        try {
            FinalCounts.check(Contender.MUSTER, output, workload.truth());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return call;
    }
}
