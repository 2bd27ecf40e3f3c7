package dev.muster.cli;

import dev.muster.config.BadSetting;
import dev.muster.config.Settings;
import dev.muster.log.read.Past;
import dev.muster.view.OutputAccess;
import dev.muster.view.terminal.Status;
import dev.muster.view.web.Reply;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "status",
        description = "Shows open violations and jobs, or one job, node or queue.",
        footer = {
            "  muster status --from out",
            "  muster status --from out default/api",
            "  muster status --from out --at 2026-03-02T03:12Z",
            "  muster status --from kafka://127.0.0.1:9092/muster --node west-1 --json"
        })
final class StatusCommand extends ReaderCommand {
    @Mixin
    private JobArgument.OrNode subject;

    @Option(
            names = "--queue",
            paramLabel = "QUEUE",
            description = "Only the jobs of this queue that have not ended, in scheduling order.")
    private @Nullable String queue;

    @Option(
            names = "--at",
            paramLabel = "TIME",
            description = "Show a past time instead of the present. It needs a day and a zone, and must lie within an"
                    + " output folder's history.")
    private @Nullable String at;

    @Mixin
    private ScreenOptions.Cut format;

    @Mixin
    private StaleAfterOption staleAfter;

    @Override
    ScreenOptions format() {
        return format;
    }

    @Override
    void validate() {
        if (Stream.of(subject.job, subject.node, queue).filter(Objects::nonNull).count() > 1) {
            throw new BadSetting("give only one of JOB, --node and --queue");
        }
    }

    @Override
    Duration patience() {
        return at == null ? staleAfter.patience() : SCAN_PATIENCE;
    }

    @Override
    Reply answer(OutputAccess output, boolean colour) throws IOException {
        Duration limit = staleAfter.limit();
        if (at == null) {
            return printed(colour, screen -> print(new Status(output, limit, screen, format.json), output.settings()));
        }
        Instant time = Past.time(at);
        return output.scan(settings -> printed(
                colour, screen -> print(new Status(new Past(settings, time, limit), screen, format.json), settings)));
    }

    private void print(Status status, Settings settings) throws IOException {
        if (subject.job != null) {
            status.job(subject.job);
        } else if (subject.node != null) {
            status.node(subject.node);
        } else if (queue != null) {
            status.queue(queue, settings.queueOrder());
        } else {
            status.overview();
        }
    }
}
