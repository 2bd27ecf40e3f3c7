package dev.muster.view.drain;

import dev.muster.config.Settings;
import dev.muster.log.read.OutputReader;
import dev.muster.log.row.StreamName;
import dev.muster.rules.SummaryText;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Waits for rows that are newer than the question, and answers from them. It takes no reservation. An output that
 * cannot be read gives an unknown answer, not an exception.
 */
public final class DrainCheck {
    private static final Set<StreamName> STREAMS = Set.of(
            StreamName.JOB_STATS,
            StreamName.JOB_COVERAGE,
            StreamName.CLIENT_STATUS,
            StreamName.NODE_STATUS,
            StreamName.NODE_SPECS);
    private static final Duration PAUSE = Duration.ofMillis(200);
    private static final Duration PAUSE_BETWEEN_QUESTIONS = Duration.ofSeconds(1);

    /** The least age at which rows count as stale, however short the timeout. */
    private static final Duration STALE_AFTER = Duration.ofSeconds(30);

    private final Settings settings;
    private final NodeSelection selection;
    private final DrainOptions options;
    private final Consumer<String> onWait;
    private List<String> waitsFor = List.of();

    /** @param onWait is told why it waits, whenever that changes */
    public DrainCheck(Settings settings, NodeSelection selection, DrainOptions options, Consumer<String> onWait) {
        this.onWait = onWait;
        this.settings = settings;
        this.selection = selection;
        this.options = options;
    }

    /** Says whether the nodes can be drained together. With a wait timeout, it asks until they can. */
    public DrainAnswer answer() throws InterruptedException {
        return askUntil(
                evidence -> DrainAnswer.of(selection.names(), evidence),
                answer -> answer.verdict() == DrainAnswer.Verdict.SAFE,
                answer -> answer.verdict() == DrainAnswer.Verdict.UNKNOWN,
                DrainAnswer::obstacles);
    }

    /** Splits the nodes into waves of at most so many. With a wait timeout, it asks until there is a wave. */
    public DrainPlan plan(int most) throws InterruptedException {
        return askUntil(
                evidence -> Planner.plan(evidence, most),
                plan -> !plan.waves().isEmpty(),
                plan -> plan.waves().isEmpty(),
                DrainPlan::obstacles);
    }

    private <A> A askUntil(
            Function<Evidence, A> judge, Predicate<A> good, Predicate<A> undecided, Function<A, List<String>> obstacles)
            throws InterruptedException {
        long started = System.nanoTime();
        while (true) {
            Instant asked = Instant.now();
            try (OutputReader reader = OutputReader.open(settings, STREAMS, staleAfter())) {
                // The time that a large output takes to read is not spent waiting for fresh data.
                reader.catchUp();
                while (true) {
                    Evidence evidence =
                            gather(reader, asked, found -> found.awaitsChecks() && undecided.test(judge.apply(found)));
                    A answer = judge.apply(evidence);
                    if (good.test(answer) || evidence.ended() || !pause(started, obstacles.apply(answer))) {
                        return answer;
                    }
                    // Each question needs data newer than itself, since Muster may have stopped during the wait.
                    asked = Instant.now();
                }
            } catch (IOException e) {
                List<String> reasons = List.of(String.valueOf(e.getMessage()));
                if (!pause(started, reasons)) {
                    return judge.apply(Evidence.lacking(reasons, Map.of(), true));
                }
            }
        }
    }

    private Duration staleAfter() {
        return options.timeout().compareTo(STALE_AFTER) > 0 ? options.timeout() : STALE_AFTER;
    }

    private Evidence gather(OutputReader reader, Instant asked, Predicate<Evidence> worthWaiting)
            throws IOException, InterruptedException {
        DrainQuestion question = new DrainQuestion(selection, options, settings.policy(), asked);
        long started = System.nanoTime();
        while (true) {
            Duration left = options.timeout().minusNanos(System.nanoTime() - started);
            Evidence evidence = question.ask(reader.read(STREAMS, staleAfter(), left), Instant.now());
            if ((evidence.settled() && !worthWaiting.test(evidence)) || left.isNegative() || left.isZero()) {
                return evidence;
            }
            Thread.sleep(PAUSE.toMillis());
        }
    }

    /** Pauses before the next question, or returns false if the wait timeout has passed. */
    private boolean pause(long started, List<String> obstacles) throws InterruptedException {
        long left =
                options.waitTimeout().minusNanos(System.nanoTime() - started).toMillis();
        if (left > 0) {
            if (!obstacles.equals(waitsFor)) {
                waitsFor = obstacles;
                onWait.accept(SummaryText.list(obstacles));
            }
            Thread.sleep(Math.min(left, PAUSE_BETWEEN_QUESTIONS.toMillis()));
        }
        return left > 0;
    }
}
