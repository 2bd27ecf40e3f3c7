package dev.muster.cli;

import dev.muster.config.BadSetting;
import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.local.CommandFailure;
import dev.muster.local.LocalRun;
import dev.muster.local.OwnOutput;
import dev.muster.local.RunReport;
import dev.muster.view.TerminalText;
import dev.muster.view.web.PasswordAuthenticator;
import dev.muster.view.web.WebServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "run",
        description = {
            "Follows a cluster or replays files, in this process.",
            "Ctrl-C or SIGTERM stops it, with a savepoint if --state is given; a second Ctrl-C skips the"
                    + " savepoint. SIGHUP makes a live run read its settings again."
        },
        footer = {
            "  muster run --input events.ndjson --output out",
            "  muster run --input - < events.ndjson",
            "  muster run --nomad http://127.0.0.1:4646 --output out --state state",
            "  muster run --config muster.yaml --output out --state state --serve",
            "  muster run --config muster.yaml --alertmanager http://127.0.0.1:9093"
        })
final class RunCommand implements Callable<Integer> {
    @Mixin
    private RunOptions options;

    @Option(
            names = "--serve",
            description = "Also do what serve does, with the four options below. The output must be a folder or Kafka."
                    + " After a replay it serves until Ctrl-C.")
    private boolean serve;

    @Mixin
    private ListenOptions listen;

    @Mixin
    private StaleAfterOption staleAfter;

    @Spec
    private CommandSpec spec;

    private @Nullable WebServer server;

    @Override
    public Integer call() throws Exception {
        Settings settings = options.settings();
        if (serve && settings.output() instanceof Endpoint.Standard) {
            throw new BadSetting("--serve reads the output, so --output must be a folder or kafka://HOST:PORT/PREFIX");
        }
        if (!serve && listen.given()) {
            throw new BadSetting("--listen, --allow-host and --password-file need --serve");
        }
        PasswordAuthenticator password = listen.password();
        PrintWriter err = spec.commandLine().getErr();
        try (RunReport report = new RunReport()) {
            boolean stopped =
                    new LocalRun(settings, options::settings, report, err).execute(() -> serve(settings, password));
            report.summary(stopped).forEach(line -> err.println(TerminalText.safe(line)));
            if (report.nothingReadable()) {
                return Main.FAILED;
            }
            if (serve && !stopped) {
                // A replay has ended, and its page stays until a signal ends the process.
                new CountDownLatch(1).await();
            }
            return 0;
        } finally {
            if (server != null) {
                server.close();
            }
        }
    }

    /** Starts the server once. It outlives settings reloads, so scrapes go on and counters are not reset. */
    private void serve(Settings settings, @Nullable PasswordAuthenticator password) {
        if (!serve || server != null) {
            return;
        }
        try {
            server = WebServer.startAtOnce(
                    OwnOutput.readerSettings(settings),
                    listen.address(),
                    password,
                    staleAfter.limit(),
                    new Routes(staleAfter.limit()));
        } catch (IOException e) {
            throw new CommandFailure(String.valueOf(e.getMessage()), e);
        }
        spec.commandLine().getErr().println(ServeCommand.announcement(server));
    }
}
