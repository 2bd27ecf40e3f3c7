package dev.muster.cli;

import dev.muster.config.BadSetting;
import dev.muster.state.Labels;
import dev.muster.state.violation.Rule;
import dev.muster.view.OutputAccess;
import dev.muster.view.TerminalText;
import dev.muster.view.terminal.Status;
import dev.muster.view.web.Reply;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "explain",
        description = {
            "Says why each rule does or does not fire for a job or a node.",
            "Give either JOB or --node. The rules' settings are those that the run uses, never those of --config."
        },
        footer = {
            "  muster explain --from out default/api",
            "  muster explain --from out api --rule availability --json",
            "  muster explain --from out --node west-1"
        })
final class ExplainCommand extends ReaderCommand {
    @Mixin
    private JobArgument.OrNode subject;

    @Option(
            names = "--rule",
            paramLabel = "NAME",
            description = "Only this rule, by its name or that of its alert: availability or MusterAvailability.")
    private @Nullable String rule;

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
        if ((subject.job == null) == (subject.node == null)) {
            throw new BadSetting("give either JOB or --node");
        }
    }

    @Override
    Duration patience() {
        return staleAfter.patience();
    }

    @Override
    Reply answer(OutputAccess output, boolean colour) throws IOException {
        Rule only = rule == null ? null : rule(rule);
        return printed(colour, screen -> {
            Status status = new Status(output, staleAfter.limit(), screen, format.json);
            if (subject.job != null) {
                status.explainJob(subject.job, only);
            } else if (subject.node != null) {
                status.explainNode(subject.node, only);
            }
        });
    }

    /** Also takes the name of the rule's alert, which is what a page shows. */
    private static Rule rule(String name) {
        return Labels.parse(Rule.class, name)
                .or(() -> Arrays.stream(Rule.values())
                        .filter(rule -> rule.alertName().equals(name))
                        .findFirst())
                .orElseThrow(() -> new BadSetting("--rule " + TerminalText.safe(name) + " is no rule; the rules are "
                        + Arrays.stream(Rule.values())
                                .map(Rule::toString)
                                .sorted()
                                .collect(Collectors.joining(", "))));
    }
}
