package dev.muster.log.sink.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.config.BadSetting;
import dev.muster.config.FolderSettings;
import dev.muster.log.SerializedRecord;
import dev.muster.log.row.StreamName;
import dev.muster.testing.Output;
import dev.muster.testing.Records;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.streaming.runtime.tasks.TestProcessingTimeService;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class FolderWriterTest {
    private final TestProcessingTimeService time = new TestProcessingTimeService();

    @TempDir
    Path folder;

    private static SerializedRecord record(StreamName streamName, int number, Long asOf) {
        String json = """
                {"stream":"%s","key":"k","seq":%d,"epoch":1,"time":"2026-03-02T10:00:00Z","cluster":"default","deleted":true}""";
        return Records.of(streamName, "k", true, json.formatted(streamName, number), asOf);
    }

    private FolderWriter writer(long epoch, FolderPosition restored) throws IOException {
        return new FolderWriter(folder, FolderSettings.DEFAULTS, null, false, epoch, restored, time);
    }

    private List<Integer> visible(StreamName streamName) throws IOException {
        Path file = FolderOutput.file(folder, streamName);
        return Files.exists(file)
                ? Files.readAllLines(file).stream()
                        .map(line -> Output.json(line).get("seq").asInt())
                        .toList()
                : List.of();
    }

    @Test
    void shouldShowRecordsWithoutWaitingForACheckpoint() throws Exception {
        try (FolderWriter writer = writer(1, null)) {
            writer.write(record(StreamName.RUNS, 1, null), null);
            time.advance(1000);

            assertThat(visible(StreamName.RUNS)).containsExactly(1);
        }
    }

    @Test
    void shouldShowFreshnessOnlyAfterTheRecordsThatItVouchesFor() throws Exception {
        try (FolderWriter writer = writer(1, null)) {
            writer.write(record(StreamName.SOURCES, 1, 50L), null);
            writer.writeWatermark(new Watermark(49));
            writer.write(record(StreamName.JOB_STATS, 2, null), null);
            assertThat(visible(StreamName.SOURCES)).isEmpty();

            writer.writeWatermark(new Watermark(50));

            assertThat(visible(StreamName.SOURCES)).containsExactly(1);
            assertThat(visible(StreamName.JOB_STATS)).containsExactly(2);
        }
    }

    @Test
    void shouldTakeBackWhatCameAfterTheCheckpoint() throws Exception {
        FolderPosition checkpoint;
        try (FolderWriter writer = writer(1, null)) {
            writer.write(record(StreamName.RUNS, 1, null), null);
            writer.flush(false);
            checkpoint = writer.snapshotState(1).get(0);
            writer.write(record(StreamName.RUNS, 2, null), null);
            writer.write(record(StreamName.SLA_VIOLATIONS, 3, null), null);
            writer.flush(false);
        }

        try (FolderWriter writer = writer(99, checkpoint)) {
            writer.write(record(StreamName.RUNS, 4, null), null);
            writer.flush(true);
        }

        assertThat(visible(StreamName.RUNS)).containsExactly(1, 4);
        assertThat(visible(StreamName.SLA_VIOLATIONS)).isEmpty();
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void shouldFailOnceOnAFullDiskAndNotAgainWhenClosed() throws Exception {
        FolderWriter writer = writer(1, null);
        Files.createDirectories(folder.resolve("runs"));
        Path full = Files.createSymbolicLink(FolderOutput.file(folder, StreamName.RUNS), Path.of("/dev/full"));
        writer.write(record(StreamName.RUNS, 1, null), null);

        assertThatThrownBy(() -> writer.flush(false)).isInstanceOf(IOException.class);
        assertThatCode(writer::close).doesNotThrowAnyException();
        Files.delete(full);
    }

    @Test
    void shouldNotTouchTheOutputOfAnotherRun() throws Exception {
        try (FolderWriter writer = writer(1, null)) {
            writer.write(record(StreamName.RUNS, 1, null), null);
            writer.flush(true);
        }

        assertThatThrownBy(() -> writer(2, null)).hasRootCauseInstanceOf(BadSetting.class);
        assertThat(visible(StreamName.RUNS)).containsExactly(1);
    }
}
