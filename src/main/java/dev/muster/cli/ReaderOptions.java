package dev.muster.cli;

import dev.muster.config.Settings;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that reads Muster's output. */
final class ReaderOptions {
    @Option(
            names = "--from",
            paramLabel = "DEST",
            description = "Muster's output: a folder or kafka://HOST:PORT/PREFIX.")
    private @Nullable String from;

    @Option(names = "--cluster", paramLabel = "NAME", description = "Only this cluster (default: all).")
    private @Nullable String cluster;

    @Option(names = "--config", paramLabel = "FILE", description = "Settings in YAML; options win over them.")
    private @Nullable Path config;

    Settings settings() {
        Map<String, @Nullable String> options = new HashMap<>();
        options.put("from", from);
        options.put("cluster", cluster);
        options.values().removeIf(Objects::isNull);
        return Settings.read(config, options);
    }
}
