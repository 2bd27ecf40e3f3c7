package dev.muster.cli;

import dev.muster.config.Durations;
import dev.muster.view.drain.DrainAnswer;
import dev.muster.view.drain.DrainCheck;
import dev.muster.view.drain.DrainOptions;
import dev.muster.view.drain.NodeSelection;
import dev.muster.view.terminal.DrainText;
import dev.muster.view.terminal.Screen;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What {@code drain-check} and {@code drain-plan} share: their options and their exit codes. */
final class DrainArguments {
    /** Also the exit code of every failure, since 1 would say unsafe. */
    static final int UNKNOWN = 3;

    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec;

    @Mixin
    private ReaderOptions reader;

    @Option(names = "--paced", description = "The drain has no deadline, so Nomad moves a few of a group at a time.")
    private boolean paced;

    @Option(names = "--require-room", description = "A group blocks if its replacements fit on no other node.")
    private boolean requireRoom;

    @Option(
            names = "--trust-deployment",
            description = "Where nobody polls the checks, go by the deployment's verdict.")
    private boolean trustDeployment;

    @Option(names = "--allow", paramLabel = "JOB", description = "This job does not block. Repeatable.")
    private List<String> allowed = new ArrayList<>();

    @Option(
            names = "--wait",
            paramLabel = "DURATION",
            defaultValue = "0s",
            description = "Ask again for up to this long, until a drain is safe.")
    private String waitTimeout;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            defaultValue = "30s",
            description = "How long to wait for fresh data (default: ${DEFAULT-VALUE}).")
    private String timeout;

    @Option(names = "--allow-stale", description = "Answer from the data that is there, however old.")
    private boolean allowStale;

    @Option(names = "--allow-gaps", description = "Answer although Kafka has deleted updates that were not sent again.")
    private boolean allowGaps;

    @Option(names = "--json", description = "Print one JSON object, for scripts.")
    private boolean json;

    DrainCheck check(NodeSelection selection) {
        return new DrainCheck(
                reader.settings(),
                selection,
                new DrainOptions(
                        paced,
                        requireRoom,
                        trustDeployment,
                        allowed,
                        allowStale,
                        allowGaps,
                        Durations.option("--timeout", timeout),
                        Durations.option("--wait", waitTimeout)),
                why -> DrainText.waiting(new Screen(spec.commandLine().getErr(), false, true), why));
    }

    <A> void print(A answer, BiConsumer<Screen, A> asText) {
        Screen screen = Screens.of(spec, true);
        if (json) {
            screen.json(answer);
        } else {
            asText.accept(screen, answer);
        }
    }

    static int exitCode(DrainAnswer.Verdict verdict) {
        return switch (verdict) {
            case SAFE -> 0;
            case UNSAFE -> 1;
            case UNKNOWN -> UNKNOWN;
        };
    }
}
