package dev.muster.rules;

import static dev.muster.log.row.SourceState.LIVE;

import dev.muster.input.update.SourceStatus;
import dev.muster.input.update.Update;
import dev.muster.job.Rig;
import dev.muster.job.Story;
import dev.muster.runtime.StageConfig;
import dev.muster.testing.Output;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/**
 * A live source has not been heard for too long, by the wall clock.
 *
 * <p>{@code FreshnessLogicTest} has the cases that also concern the {@code sources} row, and {@code NeverSilentTest} plays random faults.
 */
class SourceStaleRuleTest extends RuleTest {
    SourceStaleRuleTest() {
        super("source-stale");
    }

    /** The source is heard at the start and after a silence, and then reports every second for a minute. */
    private static Output silentFor(String silence) throws Exception {
        try (Rig rig = new Rig(new StageConfig("default", Policy.DEFAULTS, 1, 1, "out"))) {
            long back = Story.seconds(silence);
            long heard = 0;
            for (long second = 0; second < back + 60; second++) {
                if (second == 0 || second >= back) {
                    rig.pass(Duration.ofSeconds(second - heard));
                    heard = second;
                    rig.feed(Update.of(SourceStatus.of("nomad", LIVE)
                            .lastHeard(second * 1000)
                            .build()));
                }
                rig.passOnTheWall(Duration.ofSeconds(1));
            }
            return rig.output();
        }
    }

    /** Where the wall clock of a {@link Rig} starts. */
    @Override
    Instant start() {
        return Instant.EPOCH;
    }

    @Test
    void shouldFireFromTheLastSignOfLifeUntilContactIsBack() throws Exception {
        assertEpisodes(silentFor("5m"), "since 0s, fired 1m30s, until 5m1s, resolved 5m31s")
                .andNoOtherRule();
    }

    @Test
    void shouldSayNothingOfAShortSilence() throws Exception {
        assertNoEpisode(silentFor("1m29s")).andNoOtherRule();
    }
}
