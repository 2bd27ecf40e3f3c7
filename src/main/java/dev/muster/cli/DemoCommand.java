package dev.muster.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.config.Settings;
import dev.muster.config.SettingsBuilder;
import dev.muster.connector.file.FolderOutput;
import dev.muster.format.RecordCodec;
import dev.muster.model.OutputRecord;
import dev.muster.model.Topic;
import dev.muster.model.ViolationRow;
import dev.muster.rules.Words;
import dev.muster.view.TerminalText;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "demo", description = "Replays a real Nomad incident and explains it.")
final class DemoCommand implements Callable<Integer> {
    private static final String RECORDING = "demo.ndjson.gz";
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("HH:mm:ss").withZone(ZoneOffset.UTC);

    @Option(names = "--serve", description = "Then show the result as a web page.")
    private boolean serve;

    @Option(names = "--listen", paramLabel = "HOST:PORT", description = "Where --serve listens.")
    private @Nullable String listen;

    @Option(names = "--output", paramLabel = "DIR", description = "Keep the records in this folder.")
    private @Nullable Path output;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "Settings in YAML, to try other rules on the incident.")
    private @Nullable Path config;

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() throws Exception {
        PrintWriter out = spec.commandLine().getOut();
        PrintWriter err = spec.commandLine().getErr();
        Path scratch = Files.createTempDirectory("muster-demo");
        // A hook, because --serve ends by a signal.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> FileUtils.deleteDirectoryQuietly(scratch.toFile())));
        Path folder = output != null ? output : scratch.resolve("out");
        Settings settings = settings(unpack(scratch), folder);

        out.println("Replaying a recording of a real Nomad cluster through the Flink job...");
        try (RunReport report = new RunReport()) {
            new LocalRun(settings, report, err).execute();
        }
        out.println();
        out.println("TIMELINE (UTC)");
        timeline(folder).forEach(line -> out.println(TerminalText.safe(line)));
        out.println();
        int shown = Main.execute(out, err, "status", "--from", folder.toString());
        if (shown != 0 || !serve) {
            return shown;
        }
        out.println();
        return listen == null
                ? Main.execute(out, err, "serve", "--from", folder.toString())
                : Main.execute(out, err, "serve", "--from", folder.toString(), "--listen", listen);
    }

    private static Path unpack(Path scratch) throws IOException {
        try (InputStream recording = requireNonNull(DemoCommand.class.getResourceAsStream(RECORDING))) {
            Files.copy(recording, scratch.resolve(RECORDING));
        }
        return scratch.resolve(RECORDING);
    }

    /** Only the rules come from {@code --config}: a production file must not send the demo to its Alertmanager. */
    private Settings settings(Path input, Path folder) {
        Settings demo =
                Settings.read(null, Map.of("input", input.toString(), "output", folder.toString(), "cluster", "demo"));
        return SettingsBuilder.builder(demo)
                .policy(Settings.read(config, Map.of()).policy())
                .build();
    }

    private static List<String> timeline(Path folder) throws IOException {
        List<OutputRecord> records = new ArrayList<>();
        Path file = FolderOutput.file(folder, Topic.SLA_VIOLATIONS);
        for (String line : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
            RecordCodec.read(line.getBytes(StandardCharsets.UTF_8)).ifPresent(records::add);
        }
        records.sort(
                Comparator.comparing((OutputRecord record) -> record.header().time())
                        .thenComparing(record -> record.header().key()));
        List<String> lines = new ArrayList<>();
        for (OutputRecord record : records) {
            if (record.row() instanceof ViolationRow row) {
                String subject = row.job() != null
                        ? row.namespace() + "/" + row.job()
                        : requireNonNullElse(row.nodeName(), row.node());
                String head = "%s  %-8s  %-12s  %s"
                        .formatted(TIME.format(record.header().time()), row.state(), row.rule(), subject);
                if (row.until() == null) {
                    lines.add(head);
                    lines.add("  " + row.summary());
                } else {
                    lines.add(head + ", after "
                            + Words.duration(
                                    Duration.between(row.since(), row.until()).toMillis()));
                }
            }
        }
        return lines;
    }
}
