package dev.muster.cli;

import dev.muster.local.CommandFailure;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "history",
        description = "Lists what happened, in order.",
        footer = "  muster history --from out")
final class HistoryCommand implements Callable<Integer> {
    @Mixin
    private ReaderOptions options;

    @Override
    public Integer call() {
        throw new CommandFailure("history is not built yet");
    }
}
