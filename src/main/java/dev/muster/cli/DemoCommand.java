package dev.muster.cli;

import static java.util.Objects.requireNonNull;

import dev.muster.config.Settings;
import dev.muster.config.SettingsBuilder;
import dev.muster.local.CommandFailure;
import dev.muster.local.LocalRun;
import dev.muster.local.RunReport;
import dev.muster.rules.PolicyBuilder;
import dev.muster.view.DirectAccess;
import dev.muster.view.history.Event;
import dev.muster.view.history.History;
import dev.muster.view.history.HistoryReader;
import dev.muster.view.history.Kind;
import dev.muster.view.history.Question;
import dev.muster.view.terminal.HistoryText;
import dev.muster.view.terminal.Screen;
import dev.muster.view.web.PasswordAuthenticator;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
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
        description = "Replays a real Nomad incident, and shows status, drain-check, explain and backtest on it.",
        footer = {"  muster demo", "  muster demo --serve", "  muster demo --output demo --config muster.yaml"})
final class DemoCommand implements Callable<Integer> {
    private static final String RECORDING = "demo.ndjson.gz";
    private static final String OTHER_SETTINGS = "rules: {availability: {for: 2m}}";

    @Option(names = "--serve", description = "Then show the result as a web page.")
    private boolean serve;

    @Option(
            names = "--listen",
            paramLabel = "HOST:PORT",
            description = "Where --serve listens (default: " + ListenOptions.ADDRESS + ").")
    private String listen = ListenOptions.ADDRESS;

    @Option(names = "--password-file", paramLabel = "FILE", description = ListenOptions.PASSWORD_HELP)
    private @Nullable Path passwordFile;

    @Option(
            names = "--output",
            paramLabel = "DIR",
            description = "Keep the records in this folder, for other commands to read with --from.")
    private @Nullable Path output;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description =
                    "Settings in YAML, to try other rules on the incident. Their inputs, output and Alertmanagers are not used.")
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
            if (new LocalRun(settings, () -> settings, report, err).execute(() -> {})) {
                throw new CommandFailure("the demo was stopped before the end of its recording");
            }
        }
        printTimeline(folder);
        ask(folder, "How do things stand at the end?", "status");
        ask(folder, "Is it safe to drain east-1 now?", "drain-check --allow-stale east-1");
        ask(folder, "Why does api not page, with a node down?", "explain api --rule availability");
        Path other = Files.writeString(scratch.resolve("new.yaml"), OTHER_SETTINGS);
        // The period lies within the recording, or the answer would list the days before it as not judged.
        ask(
                folder,
                "What would have fired if new.yaml said `" + OTHER_SETTINGS + "`?",
                "backtest --config new.yaml --since 12m",
                other);
        out.println();
        out.println(
                output == null
                        ? "To ask your own questions, run `muster demo --output demo` and add `--from demo` to a command."
                        : "To ask your own questions, add `--from " + output + "` to a command.");
        if (!serve || out.checkError()) {
            return 0;
        }
        out.println();
        serving.add("--from=" + folder);
        return Main.dispatch(out, err, serving.toArray(String[]::new));
    }

    /** Leaves out the start of the recording, in which the nodes join and the jobs are first deployed. */
    private void printTimeline(Path folder) throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        out.println();
        out.println("TIMELINE (UTC)");
        try (DirectAccess written = new DirectAccess(Settings.read(null, Map.of("from", folder.toString())))) {
            History history = HistoryReader.read(written, Duration.ZERO, Question.EVERYTHING);
            List<Event> incident = history.events().stream()
                    .dropWhile(event ->
                            event.kind() != Kind.EPISODE && !event.event().equals("new-version"))
                    .toList();
            HistoryText.printEvents(incident, history.since(), new Screen(out, ScreenOptions.colour(spec), true));
        }
    }

    /**
     * Prints a question and the command that answers it, and runs that on the output folder. Its standard error is shown
     * only if it fails, since otherwise that holds nothing but progress.
     *
     * @param files those that the command names, each by its file name alone
     */
    private void ask(Path folder, String question, String command, Path... files) {
        PrintWriter out = spec.commandLine().getOut();
        out.println();
        out.println("# " + question);
        out.println("$ muster " + command);
        List<String> args = new ArrayList<>(List.of(command.split(" ")));
        for (Path file : files) {
            Collections.replaceAll(args, file.getFileName().toString(), file.toString());
        }
        args.add("--from=" + folder);
        StringWriter errors = new StringWriter();
        int exitCode = Main.dispatch(out, new PrintWriter(errors), args.toArray(String[]::new));
        if (exitCode != 0 && !(command.startsWith(DrainCheckCommand.NAME) && exitCode == DrainCommand.UNSAFE)) {
            spec.commandLine().getErr().print(errors);
            throw new CommandFailure("the demo's `muster " + command + "` ended with exit code " + exitCode);
        }
    }

    /** Only the rules come from {@code --config}: a production file must not send the demo to its Alertmanager. */
    private Settings settings(Path input, Path folder) {
        Settings demo =
                Settings.read(null, Map.of("input", input.toString(), "output", folder.toString(), "cluster", "demo"));
        return SettingsBuilder.builder(demo)
                .policy(PolicyBuilder.builder(Settings.read(config, Map.of()).policy())
                        .omitted(demo.policy().omitted())
                        .journal(true)
                        .build())
                .build();
    }
}
