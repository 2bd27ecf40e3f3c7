package dev.muster.cli;

import dev.muster.view.drain.DrainAnswer;
import dev.muster.view.drain.DrainCheck;
import dev.muster.view.drain.DrainResult;
import dev.muster.view.drain.NodeSelection;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = DrainCheckCommand.NAME,
        description = {
            "Says whether nodes can be drained together.",
            "Exits with 0 for safe, 1 for unsafe and 3 for unknown. It drains nothing itself."
        },
        footer = {
            "  muster drain-check --from out east-1 west-1",
            "  muster drain-check --from out --paced --wait 10m --json east-1",
            "  muster drain-check --from http://127.0.0.1:8470 --claim east-1"
        })
final class DrainCheckCommand extends DrainCommand {
    static final String NAME = "drain-check";

    @Parameters(
            arity = "1..*",
            paramLabel = "NODE",
            description = "The nodes, each by its whole id or name, or by 8 or more characters of a UUID.")
    private List<String> nodes;

    @Option(
            names = "--claim",
            description = "If the answer is safe, count the nodes as draining for two minutes, so that no other script"
                    + " is told safe on the same budget. Needs a serve as --from.")
    private boolean claim;

    @Override
    NodeSelection selection() {
        return new NodeSelection(nodes, null, null);
    }

    @Override
    DrainResult ask(DrainCheck check) throws IOException, InterruptedException {
        return claim ? check.claim() : check.answer();
    }

    @Override
    DrainResult unknown(String why) {
        return DrainAnswer.unknown(nodes, List.of(why), Map.of());
    }
}
