package dev.muster.cli;

import dev.muster.config.Settings;
import dev.muster.scheduler.LiveScheduler;
import dev.muster.scheduler.Schedulers;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options of a run, on a mini-cluster and on a Flink cluster alike. */
final class RunOptions {
    /** A place in the help before the other options, whose order is -1. */
    private static final int FIRST = -2;

    @Option(
            names = "--input",
            paramLabel = "SOURCE",
            description = "A file, a folder or - for standard input, which are replayed in the order given; or"
                    + " kafka://HOST:PORT[,...]/TOPIC, which is followed. Only Kafka can go beside a live scheduler."
                    + " Repeatable.")
    private @Nullable List<String> inputs;

    @Option(
            names = "--output",
            paramLabel = "DEST",
            description = "Where the records go: a folder, kafka://HOST:PORT[,...]/PREFIX, or - for standard output"
                    + " (the default).")
    private @Nullable String output;

    @Option(
            names = "--alertmanager",
            paramLabel = "URL",
            description = "Send alerts to this Alertmanager. Repeat it for each member of its cluster.")
    private @Nullable List<String> alertmanagers;

    @Option(
            names = "--cluster",
            paramLabel = "NAME",
            description = "The name of the cluster in every record and alert (default: default).")
    private @Nullable String cluster;

    @Option(
            names = "--format",
            paramLabel = "NAME",
            completionCandidates = SchedulerNames.class,
            description = "The format of the input: ${COMPLETION-CANDIDATES}, or auto (the default), which tells it"
                    + " from each line.")
    private @Nullable String format;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "The settings file. Options win over it; conf/muster.yaml lists its keys.")
    private @Nullable Path config;

    @Option(
            names = "--state",
            paramLabel = "DIR",
            description = "Keep checkpoints in this folder, and resume from the newest. A replay that resumes reads"
                    + " only new files and new lines.")
    private @Nullable String state;

    @Option(
            names = "--parallelism",
            paramLabel = "N",
            description = "How many subtasks share the work, from 1 to 720 (default: 1 in a local run).")
    private @Nullable Integer parallelism;

    @Option(
            names = "-D",
            paramLabel = "KEY=VALUE",
            description = "A Flink option, such as state.backend.type=rocksdb. Repeatable.")
    private @Nullable Map<String, String> flink;

    /** The option of each live scheduler, by the setting that it stands for. */
    private final Map<String, OptionSpec> urls = new LinkedHashMap<>();

    @Spec
    void addUrlOptions(CommandSpec command) {
        for (LiveScheduler scheduler : Schedulers.live()) {
            OptionSpec option = OptionSpec.builder("--" + scheduler.name())
                    .type(List.class)
                    .auxiliaryTypes(String.class)
                    .paramLabel("URL")
                    .order(FIRST)
                    .description("Follow a live " + StringUtils.capitalize(scheduler.name())
                            + " cluster. Repeat it for each server.")
                    .build();
            command.addOption(option);
            urls.put(scheduler.name() + ".url", option);
        }
    }

    Settings settings() {
        Map<String, @Nullable Object> options = new LinkedHashMap<>();
        options.put("input", inputs);
        urls.forEach((setting, option) -> options.put(setting, option.getValue()));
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

    static final class SchedulerNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Schedulers.names().iterator();
        }
    }
}
