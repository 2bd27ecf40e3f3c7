package dev.muster.cli;

import dev.muster.config.BadSetting;
import dev.muster.config.Durations;
import dev.muster.log.read.Past;
import dev.muster.view.OutputAccess;
import dev.muster.view.history.History;
import dev.muster.view.history.HistoryReader;
import dev.muster.view.history.Question;
import dev.muster.view.terminal.HistoryText;
import dev.muster.view.web.Reply;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "history",
        description = {
            "Lists violations, releases, node events, maintenance windows and blind periods in order.",
            "JOB includes its children's violations and the events of the nodes that it was on. --node"
                    + " includes the violations that name the node, and beside JOB narrows that job's list."
        },
        footer = {
            "  muster history --from out",
            "  muster history --from out default/api --since 7d",
            "  muster history --from out --node west-1 --since 2h --until 2026-03-02T05:00Z"
        })
final class HistoryCommand extends ReaderCommand {
    @Mixin
    private JobArgument.OrNode subject;

    @Option(
            names = "--since",
            paramLabel = "TIME|DURATION",
            description = "The start, or how long before the end (default: 1d, or all of a replay).")
    private @Nullable String since;

    @Option(
            names = "--until",
            paramLabel = "TIME",
            description = "The end (default: that of the data). A time needs its zone, and a bare date means its first"
                    + " midnight in UTC.")
    private @Nullable String until;

    @Mixin
    private ScreenOptions format;

    @Mixin
    private StaleAfterOption staleAfter;

    @Override
    ScreenOptions format() {
        return format;
    }

    @Override
    Duration patience() {
        return SCAN_PATIENCE;
    }

    @Override
    Reply answer(OutputAccess output, boolean colour) throws IOException {
        Question question = new Question(
                subject.job,
                subject.node,
                since == null ? null : start(since),
                until == null ? null : time("--until", until));
        History history = HistoryReader.read(output, staleAfter.limit(), question);
        return printed(colour, screen -> format.print(screen, history, () -> HistoryText.print(history, screen)));
    }

    private static UnaryOperator<Instant> start(String text) {
        if (text.matches(".*[-:].*|\\d{10,}")) {
            Instant time = time("--since", text);
            return end -> time;
        }
        Duration length = Durations.option("--since", text);
        return end -> end.minus(length);
    }

    /** Reads a time as {@code status --at} does, or a day, which begins at midnight UTC. */
    private static Instant time(String option, String text) {
        try {
            return Past.time(text.matches("\\d{4}-\\d\\d-\\d\\d") ? text + "T00:00Z" : text);
        } catch (BadSetting e) {
            throw new BadSetting(
                    option + " must be a day, or a time with its zone, such as 2026-03-02 or 2026-03-02T03:12Z");
        }
    }
}
