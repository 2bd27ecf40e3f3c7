package dev.muster.cli;

import dev.muster.config.BadSetting;
import dev.muster.view.drain.DrainCheck;
import dev.muster.view.drain.DrainPlan;
import dev.muster.view.drain.DrainResult;
import dev.muster.view.drain.NodeSelection;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = DrainPlanCommand.NAME,
        description = {
            "Splits nodes into waves that are each safe to drain.",
            "Exits with 0, with 1 if a node is not safe even alone, and with 3 for unknown. Work moves"
                    + " with each wave, so drain the first and ask again."
        },
        footer = {
            "  muster drain-plan --from out east-1 east-2 west-1",
            "  muster drain-plan --from out --pool default --paced --max 20 --json"
        })
final class DrainPlanCommand extends DrainCommand {
    static final String NAME = "drain-plan";

    @Parameters(
            paramLabel = "NODE",
            description = "The nodes, each by its whole id or name, or by 8 or more characters of a UUID (default: all"
                    + " of --pool or --datacenter).")
    private List<String> nodes = List.of();

    @Option(names = "--pool", paramLabel = "NAME", description = "Only nodes of this pool.")
    private @Nullable String pool;

    @Option(names = "--datacenter", paramLabel = "NAME", description = "Only nodes of this datacenter.")
    private @Nullable String datacenter;

    @Option(names = "--max", paramLabel = "N", description = "Put at most this many nodes in a wave.")
    private int maxWaveSize = Integer.MAX_VALUE;

    @Override
    void validate() {
        // A script whose list of nodes came out empty must not get the whole fleet.
        if (nodes.isEmpty() && pool == null && datacenter == null) {
            throw new BadSetting("name the nodes, or give --pool or --datacenter");
        }
        if (maxWaveSize < 1) {
            throw new BadSetting("--max must be at least 1");
        }
    }

    @Override
    NodeSelection selection() {
        return new NodeSelection(nodes, pool, datacenter);
    }

    @Override
    DrainResult ask(DrainCheck check) throws IOException, InterruptedException {
        return check.plan(maxWaveSize);
    }

    @Override
    DrainResult unknown(String why) {
        return DrainPlan.unknown(List.of(why), Map.of());
    }
}
