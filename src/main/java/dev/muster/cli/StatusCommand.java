package dev.muster.cli;

import dev.muster.config.BadSetting;
import dev.muster.config.Settings;
import dev.muster.local.CommandFailure;
import dev.muster.log.read.OutputReader;
import dev.muster.log.read.Past;
import dev.muster.view.terminal.Screen;
import dev.muster.view.terminal.Status;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "status",
        description = "Shows open violations and jobs, or one job, node or queue.",
        footer = {
            "  muster status --from out",
            "  muster status --from out default/api",
            "  muster status --from out --at 2026-03-02T03:12Z",
            "  muster status --from kafka://127.0.0.1:9092/muster --node west-1 --json"
        })
final class StatusCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Mixin
    private ReaderOptions reader;

    @Parameters(
            arity = "0..1",
            paramLabel = "JOB",
            description = "One job: [NAMESPACE/]ID, its name, or the start of either.")
    private @Nullable String job;

    @Option(names = "--node", paramLabel = "NODE", description = "One node: its id, its name, or the start of either.")
    private @Nullable String node;

    @Option(names = "--queue", paramLabel = "QUEUE", description = "One queue, in scheduling order.")
    private @Nullable String queue;

    @Option(names = "--at", paramLabel = "TIME", description = "A past time with its zone, from a folder's history.")
    private @Nullable String at;

    @Option(names = "--all", description = "Do not cut long tables.")
    private boolean all;

    @Option(names = "--json", description = "Print one JSON object, for scripts.")
    private boolean json;

    @Mixin
    private StaleAfterOption staleAfter;

    @Override
    public Integer call() {
        if (Stream.of(job, node, queue).filter(Objects::nonNull).count() > 1) {
            throw new BadSetting("give only one of JOB, --node and --queue");
        }
        Settings settings = reader.settings();
        Duration limit = staleAfter.limit();
        Screen screen = Screens.of(spec, all);
        try {
            if (at != null) {
                print(new Status(new Past(settings, Past.time(at), limit), screen, json), settings);
            } else {
                try (OutputReader output = OutputReader.open(settings, OutputReader.STATE, limit)) {
                    print(new Status(output, screen, json), settings);
                }
            }
            return 0;
        } catch (IOException e) {
            throw new CommandFailure(String.valueOf(e.getMessage()), e);
        }
    }

    private void print(Status status, Settings settings) throws IOException {
        if (job != null) {
            status.job(job);
        } else if (node != null) {
            status.node(node);
        } else if (queue != null) {
            status.queue(queue, settings.queueOrder());
        } else {
            status.overview();
        }
    }
}
