package dev.muster.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.config.Settings;
import dev.muster.input.update.NativeUpdate;
import dev.muster.input.update.ReaderWatermark;
import dev.muster.input.update.Update;
import dev.muster.scheduler.LineDecoder;
import dev.muster.scheduler.nomad.JobChanges;
import dev.muster.serial.CompactType;
import dev.muster.testing.Replay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.util.AbstractStreamOperatorTestHarness;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MergeOperatorTest {
    private static final long NOW = 1_000_000;
    private static final Update JOB =
            decode("{\"kind\":\"job\",\"job\":\"web\"}").get(0);
    private static final Update REQUEST = decode(
                    "{\"kind\":\"disruption\",\"request\":\"r\",\"job\":\"web\",\"changes\":[{\"instance\":0}]}")
            .get(0);

    private OneInputStreamOperatorTestHarness<Addressed, Addressed> merge;

    @BeforeEach
    void open() throws Exception {
        merge = open(1, 0, null);
    }

    @AfterEach
    void close() throws Exception {
        merge.close();
    }

    @Test
    void shouldHoldAnUpdateUntilEveryReaderHasReachedIt() throws Exception {
        send(JOB, 300, 100, 200);
        hear(new ReaderWatermark("a", 1, 0, 2, 299, false));
        assertThat(times()).isEmpty();

        hear(new ReaderWatermark("a", 1, 1, 2, 199, true));
        assertThat(times()).containsExactly(100L, 200L);
    }

    @Test
    void shouldHoldNothingOfAnotherSourceNorWhileTheReadersAreAtThePresent() throws Exception {
        merge.processElement(Addressed.toSubtask(0, JOB), NOW);
        assertThat(times()).containsExactly(NOW);

        hear(new ReaderWatermark("a", 1, 0, 1, NOW - 400, false));
        send(JOB, NOW);
        assertThat(times()).hasSize(2);

        merge.setProcessingTime(NOW + 1000);
        send(JOB, NOW + 1000);
        assertThat(times()).hasSize(2);
    }

    @Test
    void shouldWaitForAnotherTopicUnlessThatFails() throws Exception {
        send(JOB, 300);
        hear(new ReaderWatermark("a", 2, 0, 1, 299, false));
        hear(new ReaderWatermark("b", 2, 0, 1, 99, false));
        assertThat(times()).isEmpty();

        hear(new ReaderWatermark("b", 2, 0, 1, 99, true));
        assertThat(times()).containsExactly(300L);
    }

    @Test
    void shouldPassOnAHeldRequestAsUntrustedAfterAWhile() throws Exception {
        hear(new ReaderWatermark("a", 1, 0, 1, 99, false));
        send(JOB, 200);
        send(REQUEST, 300);
        merge.setProcessingTime(NOW + 1_999);
        assertThat(times()).isEmpty();

        merge.setProcessingTime(NOW + 4_000);
        hear(new ReaderWatermark("a", 1, 0, 1, 999, false));

        assertThat(times()).containsExactly(100L, 200L);
        assertThat(updates()).containsExactly(Update.of(REQUEST.disruption().untrusted()), JOB);
    }

    @Test
    void shouldRestoreEachJobsUpdatesToItsOwnerAndTheNodesToAll() throws Exception {
        List<Update> held = everyKind();
        for (Update update : held) {
            send(update, 100);
        }
        OperatorSubtaskState stored = merge.snapshot(1, NOW);

        for (int subtask = 0; subtask < 2; subtask++) {
            merge.close();
            merge = open(
                    2,
                    subtask,
                    AbstractStreamOperatorTestHarness.repartitionOperatorState(
                            stored, Settings.MAX_PARALLELISM, 1, 2, subtask));
            merge.processWatermark(100);

            int self = subtask;
            assertThat(updates().stream().map(MergeOperatorTest::content))
                    .containsExactlyElementsOf(held.stream()
                            .filter(update -> update.node() != null
                                    || Addressed.subtask(address(update).address(), 2) == self)
                            .map(MergeOperatorTest::content)
                            .toList());
        }
    }

    /** Muster's own format, and all recordings of Nomad's stream. */
    private static List<Update> everyKind() throws IOException {
        List<String> lines = new ArrayList<>(Files.readAllLines(Path.of("src/test/resources/golden/input.jsonl")));
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/nomad/recordings"))) {
            files.map(file -> "nomad/recordings/" + file.getFileName())
                    .filter(name -> name.endsWith(".ndjson.gz"))
                    .forEach(name -> lines.addAll(Replay.resource(name)));
        }
        List<Update> updates = lines.stream()
                .flatMap(line -> decode(line).stream())
                .filter(update -> update.jobId() != null || update.node() != null)
                .toList();
        assertThat(updates)
                .anyMatch(update -> update.nativeUpdate() != null)
                .anyMatch(update -> update.disruption() != null);
        return updates;
    }

    /** A payload is an array, which equals no other. */
    private static Object content(Update update) {
        NativeUpdate own = update.nativeUpdate();
        return own == null ? update : List.of(own.job(), own.drainingNodes(), JobChanges.of(own));
    }

    private static List<Update> decode(String line) {
        return new LineDecoder("auto")
                .decode(line.getBytes(UTF_8), Instant.ofEpochMilli(NOW))
                .updates();
    }

    private static OneInputStreamOperatorTestHarness<Addressed, Addressed> open(
            int subtasks, int subtask, @Nullable OperatorSubtaskState state) throws Exception {
        var harness = new OneInputStreamOperatorTestHarness<>(
                new MergeOperator(), Settings.MAX_PARALLELISM, subtasks, subtask);
        harness.setup(CompactType.of(Addressed.class).createSerializer(new SerializerConfigImpl()));
        if (state != null) {
            harness.initializeState(state);
        }
        harness.setProcessingTime(NOW);
        harness.open();
        return harness;
    }

    private static Addressed address(Update update) {
        return update.node() != null ? Addressed.toSubtask(0, update) : Addressed.toOwner(update.jobKey(), update);
    }

    private void send(Update update, long... times) throws Exception {
        for (long time : times) {
            merge.processElement(address(update).racing(true), time);
        }
    }

    private void hear(ReaderWatermark reader) throws Exception {
        merge.processElement(Addressed.toSubtask(0, Update.of(reader)), reader.watermark() + 1);
    }

    private List<Long> times() {
        return merge.extractOutputStreamRecords().stream()
                .map(StreamRecord::getTimestamp)
                .toList();
    }

    private List<Update> updates() {
        return merge.extractOutputValues().stream().map(Addressed::update).toList();
    }
}
