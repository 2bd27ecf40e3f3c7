package dev.muster.cli;

import dev.muster.view.drain.DrainAnswer;
import dev.muster.view.drain.NodeSelection;
import dev.muster.view.terminal.DrainText;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = DrainCheckCommand.NAME,
        description = "Says whether nodes can be drained together. Exits 0 for safe, 1 for unsafe, 3 for unknown.",
        footer = {
            "  muster drain-check --from out east-1 west-1",
            "  muster drain-check --from out --paced --wait 10m --json east-1"
        })
final class DrainCheckCommand implements Callable<Integer> {
    static final String NAME = "drain-check";

    @Mixin
    private DrainArguments arguments;

    @Parameters(arity = "1..*", paramLabel = "NODE", description = "The nodes, by id or name.")
    private List<String> nodes;

    @Override
    public Integer call() throws InterruptedException {
        DrainAnswer answer =
                arguments.check(new NodeSelection(nodes, null, null)).answer();
        arguments.print(answer, DrainText::print);
        return DrainArguments.exitCode(answer.verdict());
    }
}
