package dev.muster.cli;

import dev.muster.config.BadSetting;
import dev.muster.local.CommandFailure;
import dev.muster.log.read.OutputReader;
import dev.muster.state.Labels;
import dev.muster.state.violation.Rule;
import dev.muster.view.TerminalText;
import dev.muster.view.terminal.Screen;
import dev.muster.view.terminal.Status;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "explain",
        description = "Says why each rule does or does not fire for a job or a node.",
        footer = {
            "  muster explain --from out default/api",
            "  muster explain --from out api --rule availability --json",
            "  muster explain --from out --node west-1"
        })
final class ExplainCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Mixin
    private ReaderOptions reader;

    @Parameters(
            arity = "0..1",
            paramLabel = "JOB",
            description = "The job: [NAMESPACE/]ID, its name, or the start of either.")
    private @Nullable String job;

    @Option(names = "--node", paramLabel = "NODE", description = "A node: its id, its name, or the start of either.")
    private @Nullable String node;

    @Option(names = "--rule", paramLabel = "NAME", description = "Only this rule, such as availability.")
    private @Nullable String rule;

    @Option(names = "--all", description = "Do not cut a long list.")
    private boolean all;

    @Option(names = "--json", description = "Print one JSON object, for scripts.")
    private boolean json;

    @Mixin
    private StaleAfterOption staleAfter;

    @Override
    public Integer call() {
        if ((job == null) == (node == null)) {
            throw new BadSetting("give either JOB or --node");
        }
        Rule only = rule == null ? null : rule(rule);
        Screen screen = Screens.of(spec, all);
        try (OutputReader output = OutputReader.open(reader.settings(), OutputReader.STATE, staleAfter.limit())) {
            Status status = new Status(output, screen, json);
            if (job != null) {
                status.explainJob(job, only);
            } else if (node != null) {
                status.explainNode(node, only);
            }
            return 0;
        } catch (IOException e) {
            throw new CommandFailure(String.valueOf(e.getMessage()), e);
        }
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
