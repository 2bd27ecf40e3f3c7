package dev.muster.view.drain;

import dev.muster.config.Settings;
import dev.muster.output.row.StreamName;
import dev.muster.view.read.OutputReader;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Waits for rows that are newer than the question, and answers from them. It takes no reservation. */
public final class DrainCheck {
    private static final Set<StreamName> STREAMS =
            Set.of(StreamName.JOB_STATS, StreamName.CLIENT_STATUS, StreamName.NODE_STATUS);
    private static final Duration PAUSE = Duration.ofMillis(200);

    /** The least age at which rows count as stale, however short the timeout. */
    private static final Duration STALE_AFTER = Duration.ofSeconds(30);

    private DrainCheck() {}

    /** An output that cannot be read gives an unknown answer, not an exception. */
    public static DrainAnswer ask(Settings settings, List<String> nodes, Duration timeout, boolean allowStale)
            throws InterruptedException {
        DrainQuestion question = new DrainQuestion(nodes, Instant.now(), allowStale);
        Duration staleAfter = timeout.compareTo(STALE_AFTER) > 0 ? timeout : STALE_AFTER;
        try (OutputReader reader = OutputReader.open(settings, STREAMS, staleAfter)) {
            // The time that a large output takes to read is not spent waiting for fresh data.
            reader.catchUp();
            long started = System.nanoTime();
            while (true) {
                Duration left = timeout.minusNanos(System.nanoTime() - started);
                DrainQuestion.Attempt attempt = question.ask(reader.read(left), Instant.now());
                if (attempt.settled() || left.isNegative() || left.isZero()) {
                    return attempt.answer();
                }
                Thread.sleep(PAUSE.toMillis());
            }
        } catch (IOException e) {
            return DrainAnswer.unknown(nodes, List.of(String.valueOf(e.getMessage())), Map.of());
        }
    }
}
