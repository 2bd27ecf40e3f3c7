package dev.muster.cli;

import dev.muster.config.Settings;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a run, on a mini-cluster and on a Flink cluster alike. */
final class RunOptions {
    @Option(
            names = "--input",
            paramLabel = "SOURCE",
            description = "A file, a folder or - (read in order), or kafka://HOST:PORT/TOPIC. Repeatable.")
    private @Nullable List<String> inputs;

    @Option(names = "--nomad", paramLabel = "URL", description = "Follow a live Nomad cluster.")
    private @Nullable String nomad;

    @Option(
            names = "--output",
            paramLabel = "DEST",
            description = "A folder, kafka://HOST:PORT/PREFIX, or - (the default).")
    private @Nullable String output;

    @Option(
            names = "--alertmanager",
            paramLabel = "URL",
            description = "Send violations to this Alertmanager. Repeatable.")
    private @Nullable List<String> alertmanagers;

    @Option(names = "--cluster", paramLabel = "NAME", description = "The name in every record (default: default).")
    private @Nullable String cluster;

    @Option(
            names = "--format",
            paramLabel = "NAME",
            description = "auto (the default), muster, nomad, aurora, armada or peloton.")
    private @Nullable String format;

    @Option(names = "--config", paramLabel = "FILE", description = "Settings in YAML; options win over them.")
    private @Nullable Path config;

    @Option(names = "--state", paramLabel = "DIR", description = "Keep checkpoints here, and resume from the newest.")
    private @Nullable String state;

    @Option(names = "--parallelism", paramLabel = "N", description = "Flink's parallelism.")
    private @Nullable Integer parallelism;

    @Option(names = "-D", paramLabel = "KEY=VALUE", description = "A Flink option. Repeatable.")
    private @Nullable Map<String, String> flink;

    Settings settings() {
        Map<String, @Nullable Object> options = new LinkedHashMap<>();
        options.put("input", inputs);
        options.put("nomad.url", nomad);
        options.put("output", output);
        options.put("alertmanager", alertmanagers);
        options.put("cluster", cluster);
        options.put("format", format);
        options.put("state", state);
        options.put("parallelism", parallelism);
        options.put("flink", flink);
        options.values().removeIf(Objects::isNull);
        return Settings.read(config, options);
    }
}
