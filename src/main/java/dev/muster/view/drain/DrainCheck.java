package dev.muster.view.drain;

import dev.muster.config.BadSetting;
import dev.muster.log.read.Snapshot;
import dev.muster.log.row.StreamName;
import dev.muster.view.OutputAccess;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/** One question about a drain. It waits for rows that are newer than itself, and answers from them. */
public final class DrainCheck {
    public static final Set<StreamName> STREAMS = Set.of(
            StreamName.JOB_STATS,
            StreamName.JOB_COVERAGE,
            StreamName.CLIENT_STATUS,
            StreamName.NODE_STATUS,
            StreamName.NODE_SPECS);

    private static final Duration PAUSE = Duration.ofMillis(200);

    /** The least age at which rows count as stale, however short the timeout. */
    private static final Duration STALE_AFTER = Duration.ofSeconds(30);

    private final OutputAccess output;
    private final NodeSelection selection;
    private final DrainOptions options;
    private final Instant asked = Instant.now();
    private final DrainQuestion question;
    private final Claims claims;

    /** Judges one snapshot. Unless it is the last, it gives nothing if a later one is worth waiting for. */
    private interface Attempt<R> {
        Optional<R> on(Snapshot snapshot, boolean last) throws IOException;
    }

    public DrainCheck(OutputAccess output, NodeSelection selection, DrainOptions options) {
        this.output = output;
        this.selection = selection;
        this.options = options;
        this.question = new DrainQuestion(selection, options, output.settings().policy(), asked);
        this.claims = Claims.of(output.settings());
    }

    /** Says whether the nodes can be drained together. */
    public DrainAnswer answer() throws IOException, InterruptedException {
        return await((snapshot, last) -> answer(evidence(snapshot), last));
    }

    /**
     * The same, and claims the nodes if they can. No other claim can come between the verdict and this one.
     *
     * @throws BadSetting unless a server is asked
     */
    public DrainAnswer claim() throws IOException, InterruptedException {
        if (!output.takesClaims()) {
            throw new BadSetting("--claim needs --from http://HOST:PORT, since only a running serve takes claims");
        }
        return await((snapshot, last) -> claims.exclusively(() -> {
            Evidence evidence = evidence(snapshot);
            Optional<DrainAnswer> answer = answer(evidence, last);
            return answer.isPresent() && answer.get().permitsDrain()
                    ? Optional.of(DrainAnswerBuilder.builder(answer.get())
                            .claimedUntil(claims.add(evidence.drains(), Instant.now()))
                            .build())
                    : answer;
        }));
    }

    /** Splits the nodes into waves of at most so many. */
    public DrainPlan plan(int most) throws IOException, InterruptedException {
        return await((snapshot, last) -> {
            Evidence evidence = evidence(snapshot);
            return Optional.of(Planner.plan(evidence, most))
                    .filter(plan -> last || evidence.decides(!plan.permitsDrain()));
        });
    }

    private Optional<DrainAnswer> answer(Evidence evidence, boolean last) {
        return Optional.of(DrainAnswer.of(selection.names(), evidence))
                .filter(answer -> last || evidence.decides(answer.verdict() == DrainAnswer.Verdict.UNKNOWN));
    }

    /** A claim that has expired since the question still counts: its drain may have begun too late to be in the rows. */
    private Evidence evidence(Snapshot snapshot) throws IOException {
        return question.ask(snapshot, claims.heldSince(asked), Instant.now());
    }

    private <R> R await(Attempt<R> attempt) throws IOException, InterruptedException {
        Duration staleAfter = options.timeout().compareTo(STALE_AFTER) > 0 ? options.timeout() : STALE_AFTER;
        // The time that a large output takes to read is not spent waiting for fresh data.
        output.catchUp(STREAMS);
        long started = System.nanoTime();
        while (true) {
            Duration left = options.timeout().minusNanos(System.nanoTime() - started);
            Optional<R> result = attempt.on(output.read(STREAMS, staleAfter, left), left.isNegative() || left.isZero());
            if (result.isPresent()) {
                return result.get();
            }
            Thread.sleep(PAUSE.toMillis());
        }
    }
}
