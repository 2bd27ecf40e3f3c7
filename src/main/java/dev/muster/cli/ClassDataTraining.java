package dev.muster.cli;

import dev.muster.config.Settings;
import dev.muster.view.web.ListenAddress;
import dev.muster.view.web.WebServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/**
 * Runs the demo and asks every kind of question about it, so that a class-data archive of this JVM holds the classes and
 * lambdas of all commands. {@code scripts/muster} makes one after each build.
 */
public final class ClassDataTraining {
    private static final List<String> QUESTIONS = List.of(
            "status",
            "status --json",
            "status default/api",
            "status --node east-1",
            "explain default/api",
            "explain --node east-1 --json",
            "drain-check --allow-stale east-1",
            "drain-check --allow-stale --require-room --json east-1",
            "drain-plan --allow-stale --pool default",
            "report",
            "history");

    private ClassDataTraining() {}

    public static void main(String[] args) throws IOException {
        Main.prepareJvm(args);
        Path scratch = Files.createTempDirectory("muster-training");
        try {
            String folder = scratch.resolve("out").toString();
            call("demo", "--output", folder);
            Settings settings = Settings.read(null, Map.of("from", folder));
            ListenAddress anyPort = ListenAddress.of("127.0.0.1:0", List.of());
            try (WebServer server =
                    WebServer.start(settings, anyPort, null, Duration.ZERO, new Routes(Duration.ZERO))) {
                for (String from : List.of(folder, server.url().toString())) {
                    QUESTIONS.forEach(question -> call(question, "--from", from));
                }
            }
        } finally {
            PathUtils.deleteDirectory(scratch);
        }
        System.exit(0);
    }

    private static void call(String words, String... more) {
        String[] args =
                Stream.concat(Stream.of(words.split(" ")), Stream.of(more)).toArray(String[]::new);
        // A drain that is unsafe exits with 1, and loads the same classes.
        if (Main.execute(new PrintWriter(Writer.nullWriter()), Main.writer(System.err), args) > Main.FAILED) {
            throw new IllegalStateException("muster " + words + " failed");
        }
    }
}
