package dev.muster.cli;

import dev.muster.local.CommandFailure;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "explain",
        description = "Says why each rule does or does not fire for a job or a node.",
        footer = "  muster explain --from out")
final class ExplainCommand implements Callable<Integer> {
    @Mixin
    private ReaderOptions options;

    @Override
    public Integer call() {
        throw new CommandFailure("explain is not built yet");
    }
}
