package dev.muster.cli;

import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.local.CommandFailure;
import dev.muster.view.DirectAccess;
import dev.muster.view.OutputAccess;
import dev.muster.view.terminal.DrainText;
import dev.muster.view.terminal.Screen;
import dev.muster.view.web.ApiClient;
import dev.muster.view.web.Reply;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/**
 * A command that answers a question about the output. With {@code --from http://} it sends its arguments to a server,
 * where {@link Routes} runs the same command, so the answer is worked out and laid out by the same code either way.
 */
abstract class ReaderCommand implements Callable<Integer> {
    static final String SOURCE = "source";

    /** What a server gets for its work, beyond the time for which it may wait for data. */
    static final Duration MARGIN = Duration.ofSeconds(15);

    /** What a server gets for a question that makes it go through the output's history. */
    static final Duration SCAN_PATIENCE = Duration.ofMinutes(5);

    @Spec
    private CommandSpec spec;

    @Mixin(name = SOURCE)
    private SourceOptions.WithPassword source;

    @Mixin
    private ClusterOption cluster;

    /** Asks the question once, here or of a server. */
    interface Asking {
        Reply once() throws IOException, InterruptedException;
    }

    abstract ScreenOptions format();

    /** Refuses a wrong call, before anything is read or sent. */
    void validate() {}

    /** How long a server may take to answer. */
    abstract Duration patience();

    abstract Reply answer(OutputAccess output, boolean colour) throws IOException, InterruptedException;

    /**
     * Asks as often as the command's options say.
     *
     * @param onWait is told why it asks again, whenever that changes
     */
    Reply repeat(Asking asking, boolean colour, Consumer<String> onWait) throws IOException, InterruptedException {
        return asking.once();
    }

    /** What a view prints. */
    interface Printer {
        void print(Screen screen) throws IOException;
    }

    final Reply printed(boolean colour, Printer printer) throws IOException {
        StringWriter out = new StringWriter();
        printer.print(format().screen(new PrintWriter(out), colour));
        return new Reply(0, out.toString(), null);
    }

    final Reply ask(OutputAccess output, boolean colour, Consumer<String> onWait)
            throws IOException, InterruptedException {
        validate();
        return repeat(() -> answer(output, colour), colour, onWait);
    }

    @Override
    public final Integer call() throws InterruptedException {
        Settings settings = source.settings(cluster.name);
        boolean colour = ScreenOptions.colour(spec);
        Consumer<String> onWait =
                why -> DrainText.waiting(new Screen(spec.commandLine().getErr(), false, true), why);
        try (DirectAccess output = new DirectAccess(settings)) {
            Reply reply = settings.from() instanceof Endpoint.Server server
                    ? ask(new ApiClient(server.url(), source.credentials(), colour), settings, colour, onWait)
                    : ask(output, colour, onWait);
            PrintWriter out = spec.commandLine().getOut();
            out.print(reply.out());
            out.flush();
            return reply.exit();
        } catch (IOException e) {
            throw new CommandFailure(String.valueOf(e.getMessage()), e);
        }
    }

    private Reply ask(ApiClient server, Settings settings, boolean colour, Consumer<String> onWait)
            throws IOException, InterruptedException {
        validate();
        List<Map.Entry<String, String>> parameters = Routes.parameters(spec);
        // The waiting is done here, so that it outlasts a proxy's timeout and a restart of the server.
        parameters.removeIf(parameter -> parameter.getKey().equals("wait"));
        if (cluster.name == null && settings.cluster() != null) {
            parameters.add(Map.entry("cluster", settings.cluster()));
        }
        return repeat(() -> server.run(spec.name(), parameters, patience()), colour, onWait);
    }
}
