package dev.muster.cli;

import dev.muster.config.Durations;
import dev.muster.view.drain.DrainAnswer;
import dev.muster.view.drain.DrainCheck;
import dev.muster.view.terminal.DrainText;
import dev.muster.view.terminal.Screen;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = DrainCheckCommand.NAME,
        description = "Says whether nodes can be drained together. Exits 0 for safe, 1 for unsafe, 3 for unknown.",
        footer = {
            "  muster drain-check --from out east-1 west-1",
            "  muster drain-check --from out --timeout 1m --json east-1"
        })
final class DrainCheckCommand implements Callable<Integer> {
    static final String NAME = "drain-check";

    /** Also the exit code of every failure, since 1 would say unsafe. */
    static final int UNKNOWN = 3;

    @Spec
    private CommandSpec spec;

    @Mixin
    private ReaderOptions reader;

    @Parameters(arity = "1..*", paramLabel = "NODE", description = "The nodes, by id or name.")
    private List<String> nodes;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            defaultValue = "30s",
            description = "How long to wait for fresh data (default: ${DEFAULT-VALUE}).")
    private String timeout;

    @Option(names = "--allow-stale", description = "Answer from the data that is there, however old.")
    private boolean allowStale;

    @Option(names = "--json", description = "Print one JSON object, for scripts.")
    private boolean json;

    @Override
    public Integer call() throws InterruptedException {
        DrainAnswer answer =
                DrainCheck.ask(reader.settings(), nodes, Durations.option("--timeout", timeout), allowStale);
        boolean colour = spec.commandLine().getColorScheme().ansi().enabled();
        Screen screen = new Screen(spec.commandLine().getOut(), colour, true);
        if (json) {
            screen.json(answer);
        } else {
            DrainText.print(screen, answer);
        }
        return switch (answer.verdict()) {
            case SAFE -> 0;
            case UNSAFE -> 1;
            case UNKNOWN -> UNKNOWN;
        };
    }
}
