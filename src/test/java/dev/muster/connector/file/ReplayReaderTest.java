package dev.muster.connector.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.input.update.Update;
import dev.muster.job.Story;
import dev.muster.scheduler.Schedulers;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.SimpleCounter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** After which lines a replay emits its watermarks. */
@Timeout(60)
class ReplayReaderTest {
    private static final String LINE = Story.line(0, "heartbeat", "") + "\n";

    @TempDir
    Path folder;

    private final Counter linesRead = new SimpleCounter();
    private final List<Long> linesAtWatermarks = new ArrayList<>();

    @Test
    void shouldEmitTheWatermarksOfFilesByCountAlone() throws Exception {
        Path file = Files.writeString(folder.resolve("input"), LINE.repeat(33_000));

        try (ReplayReader reader = open(file)) {
            while (poll(reader) != InputStatus.END_OF_INPUT) {}
        }

        assertThat(linesAtWatermarks).containsExactly(16_384L, 32_768L, 33_000L);
    }

    @Test
    void shouldNotLetTheLastLinesOfAnOpenPipeWait() throws Exception {
        Path pipe = folder.resolve("pipe");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();

        try (ReplayReader reader = open(pipe);
                OutputStream writer = Files.newOutputStream(pipe)) {
            writer.write(LINE.repeat(5).getBytes(StandardCharsets.UTF_8));
            while (!linesAtWatermarks.contains(5L)) {
                assertThat(poll(reader)).isEqualTo(InputStatus.NOTHING_AVAILABLE);
            }
            poll(reader);

            assertThat(linesAtWatermarks).doesNotHaveDuplicates().endsWith(5L);
        }
    }

    private ReplayReader open(Path file) {
        ReplaySource source = new ReplaySource(
                List.of(file.toString()), null, Schedulers.AUTO, Duration.ofDays(1), false, ReplayListener.NONE);
        ReplayReader reader = new ReplayReader(source, linesRead);
        reader.addSplits(List.of(ReplayPosition.START));
        return reader;
    }

    private InputStatus poll(ReplayReader reader) throws Exception {
        reader.isAvailable().get();
        return reader.pollNext(new Watermarks());
    }

    private final class Watermarks implements ReaderOutput<Update> {
        @Override
        public void emitWatermark(Watermark watermark) {
            linesAtWatermarks.add(linesRead.getCount());
        }

        @Override
        public void collect(Update update) {}

        @Override
        public void collect(Update update, long timestamp) {}

        @Override
        public void markIdle() {}

        @Override
        public void markActive() {}

        @Override
        public SourceOutput<Update> createOutputForSplit(String split) {
            return this;
        }

        @Override
        public void releaseOutputForSplit(String split) {}
    }
}
