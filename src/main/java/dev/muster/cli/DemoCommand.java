package dev.muster.cli;

import static java.util.Objects.requireNonNull;

import dev.muster.config.Settings;
import dev.muster.config.SettingsBuilder;
import dev.muster.local.LocalRun;
import dev.muster.local.RunReport;
import dev.muster.view.DirectAccess;
import dev.muster.view.history.History;
import dev.muster.view.history.HistoryReader;
import dev.muster.view.history.Question;
import dev.muster.view.terminal.HistoryText;
import dev.muster.view.terminal.Screen;
import dev.muster.view.web.PasswordAuthenticator;
import java.io.PrintWriter;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.commons.io.file.PathUtils;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "demo",
        description = "Replays a real Nomad incident and explains it.",
        footer = {"  muster demo", "  muster demo --serve", "  muster demo --output demo --config muster.yaml"})
final class DemoCommand implements Callable<Integer> {
    private static final String RECORDING = "demo.ndjson.gz";

    @Option(names = "--serve", description = "Then show the result as a web page.")
    private boolean serve;

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description = "Where --serve listens (default: " + ListenOptions.ADDRESS + ").")
    private String listen = ListenOptions.ADDRESS;

    @Option(names = "--password-file", paramLabel = "FILE", description = ListenOptions.PASSWORD_HELP)
    private @Nullable Path passwordFile;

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
        List<String> serving = new ArrayList<>(List.of("serve", "--listen", listen));
        if (passwordFile != null) {
            // Refuses a bad file now, and not after the replay.
            PasswordAuthenticator.read(passwordFile);
            serving.add("--password-file=" + passwordFile);
        }
        Path scratch = Files.createTempDirectory("muster-demo");
        // A shutdown hook, because with --serve the process only ends by a signal.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> FileUtils.deleteDirectoryQuietly(scratch.toFile())));
        Path folder = output != null ? output : scratch.resolve("out");
        URL recording = requireNonNull(DemoCommand.class.getResource(RECORDING));
        Settings settings = settings(PathUtils.copyFile(recording, scratch.resolve(RECORDING)), folder);

        out.println("Replaying a recording of a real Nomad cluster through the Flink job...");
        try (RunReport report = new RunReport()) {
            new LocalRun(settings, () -> settings, report, err).execute(() -> {});
        }
        out.println();
        out.println("TIMELINE (UTC)");
        try (DirectAccess written = new DirectAccess(Settings.read(null, Map.of("from", folder.toString())))) {
            History history = HistoryReader.read(written, Duration.ZERO, Question.EVERYTHING);
            HistoryText.printEvents(
                    history.events(), history.since(), new Screen(out, ScreenOptions.colour(spec), true));
        }
        out.println();
        int shown = Main.dispatch(out, err, "status", "--from", folder.toString());
        if (shown != 0 || !serve || out.checkError()) {
            return shown;
        }
        out.println();
        serving.add("--from=" + folder);
        return Main.dispatch(out, err, serving.toArray(String[]::new));
    }

    /** Only the rules come from {@code --config}: a production file must not send the demo to its Alertmanager. */
    private Settings settings(Path input, Path folder) {
        Settings demo =
                Settings.read(null, Map.of("input", input.toString(), "output", folder.toString(), "cluster", "demo"));
        return SettingsBuilder.builder(demo)
                .policy(Settings.read(config, Map.of()).policy())
                .build();
    }
}
