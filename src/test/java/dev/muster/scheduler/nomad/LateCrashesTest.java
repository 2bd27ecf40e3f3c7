package dev.muster.scheduler.nomad;

import static dev.muster.scheduler.nomad.Events.START;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.input.Decoded;
import dev.muster.state.violation.Rule;
import dev.muster.testing.OneJob;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Three crashes happen while Muster is away, and it hears of them all at once. */
class LateCrashesTest {
    private final OneJob job = new OneJob().read(Events.frame(10, Events.job(10, 0, 1), restarted(10, 0)));

    private static ObjectNode restarted(long second, int times) {
        ObjectNode allocation = Events.allocation(second, "a");
        allocation.withObject("/TaskStates/main").put("Restarts", times);
        return allocation;
    }

    @ParameterizedTest
    @CsvSource({"3600, 1, 0", "3600, 3, 0", "60, 1, 1", "60, 3, 1"})
    void shouldCountThemAtTheirOwnTimes(int secondsApart, int inOneReport, int loops) {
        job.advanceTo(START.plusSeconds(3L * secondsApart + 30));
        for (int crashes = inOneReport; crashes <= 3; crashes += inOneReport) {
            long second = 10 + (long) crashes * secondsApart;
            byte[] line = Events.frame(second, restarted(second, crashes)).getBytes(StandardCharsets.UTF_8);
            Frame.read(Frame.parse(line), 0, new Decoded(null))
                    .jobs()
                    .forEach(news -> job.apply(news.arrivingLate().toUpdate()));
        }

        assertThat(job.violations())
                .filteredOn(each -> each.rule() == Rule.CRASH_LOOP)
                .hasSize(loops);
    }
}
