package dev.muster.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.input.Decoded;
import dev.muster.input.Fields;
import dev.muster.input.update.Update;
import dev.muster.log.Json;
import dev.muster.testing.OneJob;
import dev.muster.testing.Replay;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchedulerDetectionTest {
    @ParameterizedTest
    @ValueSource(strings = {"aurora", "armada", "peloton"})
    void shouldLeaveEachSampleLineToItsOwnFormat(String scheduler) {
        assertThat(sample(scheduler))
                .isNotEmpty()
                .allSatisfy(line -> assertThat(claimants(line)).containsExactly(scheduler));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{}",
                "{\"Index\":7,\"Events\":[]}",
                "{\"job\":\"web\",\"task\":\"t1\",\"state\":\"running\"}",
                "{\"error\":\"timeout\",\"result\":\"failed\"}",
                "{\"jobs\":[\"web\"],\"events\":[{\"name\":\"x\"}]}"
            })
    void shouldNotClaimOtherLines(String line) {
        assertThat(claimants(line)).doesNotContain("aurora", "armada", "peloton");
    }

    @ParameterizedTest
    @CsvSource({
        "aurora, armada",
        "aurora, peloton",
        "armada, aurora",
        "armada, peloton",
        "peloton, aurora",
        "peloton, armada"
    })
    void shouldRejectAnotherSchedulersLineWhenTheFormatIsFixed(String format, String scheduler) {
        Decoded decoded =
                new LineDecoder(format).decode(sample(scheduler).get(3).getBytes(StandardCharsets.UTF_8), null);

        assertThat(decoded.cause()).contains("must be");
        assertThat(decoded.updates()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"aurora, AuroraExecutor", "armada, trainer:1.4", "peloton, payments"})
    void shouldLeaveSpecsAndLabelsBehind(String scheduler, String text) {
        assertThat(sample(scheduler))
                .anyMatch(line -> line.contains(text))
                .flatMap(line -> OneJob.decode(line).updates())
                .isNotEmpty()
                .noneMatch(update -> content(update).contains(text));
    }

    private static String content(Update update) {
        return update.nativeUpdate() == null
                ? update.toString()
                : new String(update.nativeUpdate().payload(), StandardCharsets.UTF_8);
    }

    private static List<String> sample(String scheduler) {
        return Replay.resource("schedulers/" + scheduler + ".ndjson.gz");
    }

    private static List<String> claimants(String line) {
        Fields fields = Fields.of(Json.parse(line.getBytes(StandardCharsets.UTF_8)));
        return Schedulers.ALL.stream()
                .filter(format -> format.recognizes(fields))
                .map(Scheduler::name)
                .toList();
    }
}
