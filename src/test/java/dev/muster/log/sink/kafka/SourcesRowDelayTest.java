package dev.muster.log.sink.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.log.SerializedRecord;
import dev.muster.log.row.StreamName;
import dev.muster.testing.Records;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SourcesRowDelayTest {
    private static final SerializedRecord ROW = Records.of(StreamName.JOB_STATS, "c/j", false, "{}", null);

    private OneInputStreamOperatorTestHarness<SerializedRecord, SerializedRecord> hold;

    private static SerializedRecord sources(@Nullable Long asOf) {
        return Records.of(StreamName.SOURCES, "c", false, "{}", asOf).withSeq(asOf == null ? 100 : asOf);
    }

    @BeforeEach
    void open() throws Exception {
        hold = new OneInputStreamOperatorTestHarness<>(new SourcesRowDelay());
        hold.open();
        hold.processWatermark(10);
    }

    @AfterEach
    void close() throws Exception {
        hold.close();
    }

    @Test
    void shouldReleaseTheNewestRecordBeforeACheckpointOnceThatCompletes() throws Exception {
        hold.processElement(sources(1L), 0);
        hold.processElement(sources(2L), 0);
        hold.processElement(ROW, 0);
        hold.snapshot(1, 0);
        hold.processElement(sources(3L), 0);
        assertThat(hold.extractOutputValues())
                .usingRecursiveFieldByFieldElementComparator()
                .containsExactly(ROW);

        hold.notifyOfCompletedCheckpoint(1);
        assertThat(hold.extractOutputValues())
                .usingRecursiveFieldByFieldElementComparator()
                .containsExactly(ROW, sources(2L));
    }

    @Test
    void shouldPassACopyOfAnOlderRecordAndKeepTheNewerOne() throws Exception {
        SerializedRecord copy = sources(1L).withAsOf(null);
        hold.processElement(sources(2L), 0);
        hold.processElement(copy, 0);
        hold.snapshot(1, 0);
        hold.notifyOfCompletedCheckpoint(1);
        assertThat(hold.extractOutputValues())
                .usingRecursiveFieldByFieldElementComparator()
                .containsExactly(copy, sources(2L));
    }

    @Test
    void shouldReleaseTheRecordOfAFailedCheckpointWithALaterOne() throws Exception {
        hold.processElement(sources(1L), 0);
        hold.snapshot(1, 0);
        hold.snapshot(2, 0);
        hold.notifyOfCompletedCheckpoint(2);
        assertThat(hold.extractOutputValues())
                .usingRecursiveFieldByFieldElementComparator()
                .containsExactly(sources(1L));
    }

    @Test
    void shouldPassARecordThatVouchesForNothingAndNeverAnOlderOneAfterIt() throws Exception {
        hold.processElement(sources(1L), 0);
        hold.snapshot(1, 0);
        hold.processElement(sources(null), 0);
        hold.notifyOfCompletedCheckpoint(1);
        assertThat(hold.extractOutputValues())
                .usingRecursiveFieldByFieldElementComparator()
                .containsExactly(sources(null));
    }

    @Test
    void shouldReleaseTheLastRecordAtTheEndOfInput() throws Exception {
        hold.processElement(sources(1L), 0);
        hold.snapshot(1, 0);
        hold.processElement(sources(2L), 0);
        hold.getOperator().finish();
        hold.notifyOfCompletedCheckpoint(1);
        assertThat(hold.extractOutputValues())
                .usingRecursiveFieldByFieldElementComparator()
                .containsExactly(sources(2L));
    }

    @Test
    void shouldKeepARecordOverCheckpointsUntilTheWatermarkHasReachedIt() throws Exception {
        hold.processElement(sources(11L), 0);
        hold.snapshot(1, 0);
        hold.notifyOfCompletedCheckpoint(1);
        assertThat(hold.extractOutputValues()).isEmpty();

        hold.processWatermark(11);
        hold.snapshot(2, 0);
        hold.notifyOfCompletedCheckpoint(2);
        assertThat(hold.extractOutputValues())
                .extracting(SerializedRecord::asOf)
                .containsExactly(11L);
    }
}
