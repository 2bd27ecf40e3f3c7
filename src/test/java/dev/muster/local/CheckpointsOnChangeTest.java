package dev.muster.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.config.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckpointsOnChangeTest {
    private final List<Integer> takenAt = new ArrayList<>();
    private CompletableFuture<?> answer = CompletableFuture.completedFuture(null);
    private int second;

    private final CheckpointsOnChange checkpoints = new CheckpointsOnChange(
            () -> {
                takenAt.add(second);
                return answer;
            },
            () -> Duration.ofSeconds(second).toNanos());

    private void passUntil(int end, long changes) {
        for (; second < end; second++) {
            checkpoints.takeIfDue(changes);
        }
    }

    @Test
    void shouldTakeTheFirstAndThenOneWithinFiveSecondsOfEachChange() {
        passUntil(20, 0);
        passUntil(21, 1);
        passUntil(60, 2);

        assertThat(takenAt).containsExactly(0, 20, 25);
    }

    @Test
    void shouldTryAgainUntilOneSucceeds() {
        answer = CompletableFuture.failedFuture(new IllegalStateException("starting"));
        passUntil(2, 0);
        answer = CompletableFuture.completedFuture(null);
        passUntil(20, 0);

        assertThat(takenAt).containsExactly(0, 1, 2);
    }

    @Test
    void shouldWaitForTheOneUnderWay() {
        answer = new CompletableFuture<>();
        passUntil(1, 0);
        passUntil(20, 1);
        answer.complete(null);
        passUntil(40, 1);

        assertThat(takenAt).containsExactly(0, 20);
    }

    @ParameterizedTest
    @CsvSource({
        "output, out, true",
        "output, kafka://127.0.0.1:1/muster, false",
        "flink.execution.checkpointing.interval, 1s, false"
    })
    void shouldLeaveTheIntervalToKafkaOutputAndToTheUser(String setting, String value, boolean suits) {
        Settings settings = Settings.read(null, Map.of("nomad.url", "http://127.0.0.1:1", setting, value));

        assertThat(CheckpointsOnChange.suits(settings)).isEqualTo(suits);
    }
}
