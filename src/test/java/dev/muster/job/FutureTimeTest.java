package dev.muster.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.Output;
import dev.muster.testing.Replay;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A sender's wrong clock in a replay. */
@Tag("slow")
class FutureTimeTest {
    private static final long YEARS_AHEAD = Duration.ofDays(3650).toSeconds();

    private static List<String> fields(Output output, String stream, String field) {
        return output.rows(stream).stream().map(row -> row.path(field).asText()).toList();
    }

    @Test
    void shouldNeitherFireABlipNorHideAnOutage() {
        Output output = Replay.run(new Story()
                .job(0, "'groups':[{'count':1}]")
                .task(0, "0a", "running")
                .task(3600, "0a", "failed")
                .add(YEARS_AHEAD, "node", "'node':'n2'")
                .task(3605, "0b", "running")
                .task(7200, "0b", "failed")
                .add(9000, "heartbeat", "")
                .lines());

        assertThat(fields(output, "sla-violations", "firedAt")).containsExactly(Story.at(7260));
        assertThat(fields(output, "node-status", "time")).containsExactly(Story.at(3600));
        assertThat(fields(output, "rejects", "position")).containsExactly("4");
        assertThat(fields(output, "rejects", "cause")).allMatch(cause -> cause.contains("in the future"));
    }

    @Test
    void shouldLetALaterUpdateReplaceOneFromTheFuture() {
        Output output = Replay.run(new Story()
                .task(0, "0a", "starting")
                .task(YEARS_AHEAD, "0a", "running")
                .task(YEARS_AHEAD + 1, "1a", "running")
                .task(10, "0a", "lost")
                .lines());

        assertThat(fields(output, "runs", "state")).containsExactlyInAnyOrder("lost", "running");
        assertThat(fields(output, "rejects", "position")).containsExactlyInAnyOrder("2", "3");
    }

    @Test
    void shouldDoubtTheFirstLineOnlyIfMostOfTheNextAreOlder() {
        Story wrong = new Story()
                .task(YEARS_AHEAD, "0a", "running")
                .task(0, "1a", "running")
                .task(10, "0a", "lost");
        Story oneLate = new Story()
                .task(0, "0a", "running")
                .task(-YEARS_AHEAD, "1a", "running")
                .task(10, "0a", "lost");

        Output corrected = Replay.run(wrong.lines());

        assertThat(fields(corrected, "runs", "state")).containsExactlyInAnyOrder("lost", "running");
        assertThat(fields(corrected, "sources", "asOf")).containsExactly(Story.at(10));
        assertThat(Replay.run(oneLate.lines()).rows("rejects")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"0, false, 1", "999, false, 1000", "1000, false, 0", "999, true, 1000", "1000, true, 0"})
    void shouldBelieveAStepIntoTheFutureOnlyIfTheNextThousandTimesAgree(int agreeing, boolean goesBack, int rejects) {
        Story story = new Story();
        for (int i = 0; i < 2000; i++) {
            story.add(0, "heartbeat", "");
        }
        for (int i = 0; i <= agreeing; i++) {
            story.add(YEARS_AHEAD, "heartbeat", "");
        }
        if (goesBack) {
            story.add(1, "heartbeat", "");
        }

        assertThat(Replay.run(story.lines()).rows("rejects")).hasSize(rejects);
    }
}
