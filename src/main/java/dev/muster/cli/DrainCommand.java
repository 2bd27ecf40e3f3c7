package dev.muster.cli;

import dev.muster.config.Durations;
import dev.muster.view.OutputAccess;
import dev.muster.view.drain.DrainCheck;
import dev.muster.view.drain.DrainOptions;
import dev.muster.view.drain.DrainResult;
import dev.muster.view.drain.NodeSelection;
import dev.muster.view.terminal.DrainText;
import dev.muster.view.web.Reply;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code drain-check} and {@code drain-plan} share: their options, their waiting and their exit codes. */
abstract class DrainCommand extends ReaderCommand {
    static final int UNSAFE = 1;

    /** Also the exit code of every failure, since 1 would say unsafe. */
    static final int UNKNOWN = 3;

    private static final Duration PAUSE = Duration.ofSeconds(1);

    @Option(
            names = "--paced",
            description = "Count only the instances that Nomad migrates at a time. Use it only for nomad node drain"
                    + " -no-deadline.")
    private boolean paced;

    @Option(
            names = "--require-room",
            description = "Call the drain unsafe if the replacements of a group fit on no other node.")
    private boolean requireRoom;

    @Option(
            names = "--trust-deployment",
            description = "Count an instance whose checks Muster does not poll as serving if its deployment called it"
                    + " healthy.")
    private boolean trustDeployment;

    @Option(
            names = "--allow",
            paramLabel = "JOB",
            description = "Do not let this job block the drain. It takes a whole [NAMESPACE/]ID or name. Repeatable.")
    private List<String> allowed = new ArrayList<>();

    @Option(
            names = "--wait",
            paramLabel = "DURATION",
            defaultValue = "0s",
            description = "Keep asking for up to this long until a drain is safe, and say why on standard error. Then"
                    + " give the last answer (default: ask once).")
    private String waitTimeout;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            defaultValue = "30s",
            description = "How long to wait for data that is newer than the question, before answering unknown"
                    + " (default: ${DEFAULT-VALUE}). With Kafka it must cover a heartbeat and a checkpoint, or two"
                    + " checkpoints with exactly-once delivery.")
    private String timeout;

    @Option(
            names = "--allow-stale",
            description = "Answer from the data that is there, however old, such as the end of a replay.")
    private boolean allowStale;

    @Option(names = "--allow-gaps", description = "Answer although Kafka has deleted updates that were not sent again.")
    private boolean allowGaps;

    @Mixin
    private ScreenOptions format;

    abstract NodeSelection selection();

    abstract DrainResult ask(DrainCheck check) throws IOException, InterruptedException;

    /** The answer for an output or a server that cannot be read. */
    abstract DrainResult unknown(String why);

    @Override
    ScreenOptions format() {
        return format;
    }

    @Override
    Duration patience() {
        return timeout().plus(MARGIN);
    }

    private Duration timeout() {
        return Durations.option("--timeout", timeout);
    }

    @Override
    Reply answer(OutputAccess output, boolean colour) throws IOException, InterruptedException {
        DrainOptions options =
                new DrainOptions(paced, requireRoom, trustDeployment, allowed, allowStale, allowGaps, timeout());
        return reply(ask(new DrainCheck(output, selection(), options)), colour);
    }

    /** Each question needs data newer than itself, since Muster may have stopped during the wait. */
    @Override
    Reply repeat(Asking asking, boolean colour, Consumer<String> onWait) throws IOException, InterruptedException {
        Duration wait = Durations.option("--wait", waitTimeout);
        long started = System.nanoTime();
        String told = null;
        while (true) {
            Reply reply;
            try {
                reply = asking.once();
            } catch (IOException e) {
                reply = reply(unknown(String.valueOf(e.getMessage())), colour);
            }
            long left = wait.minusNanos(System.nanoTime() - started).toMillis();
            if (reply.waitsFor() == null || left <= 0) {
                return reply;
            }
            if (!reply.waitsFor().equals(told)) {
                told = reply.waitsFor();
                onWait.accept(told);
            }
            Thread.sleep(Math.min(left, PAUSE.toMillis()));
        }
    }

    private Reply reply(DrainResult result, boolean colour) throws IOException {
        Reply printed = printed(colour, screen -> format.print(screen, result, () -> DrainText.print(screen, result)));
        int exit = switch (result.verdict()) {
            case SAFE -> 0;
            case UNSAFE -> UNSAFE;
            case UNKNOWN -> UNKNOWN;
        };
        return new Reply(exit, printed.out(), result.waitsFor());
    }
}
