package dev.muster.connector.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.config.Endpoint;
import dev.muster.scheduler.LineDecoder;
import dev.muster.scheduler.Schedulers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplayFetcherTest {
    @TempDir
    Path folder;

    private static String beat(long time) {
        return "{\"kind\":\"heartbeat\",\"time\":" + time + "}";
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(StandardCharsets.UTF_8));
        }
        return bytes.toByteArray();
    }

    private List<ReplayFetcher.Entry> read(ReplayPosition start) throws InterruptedException {
        List<ReplayFetcher.Entry> entries = new ArrayList<>();
        new ReplayFetcher(new LineDecoder(Schedulers.AUTO), start, Duration.ofHours(1), entries::add)
                .read(ReplayInput.files(List.of(new Endpoint.Local(folder.toString()))));
        return entries;
    }

    @Test
    void shouldReadAFolderInNameOrderWithAClockThatNeverFalls() throws Exception {
        Files.write(folder.resolve("b.gz"), gzip(beat(3) + "\n" + beat(9)));
        Files.writeString(folder.resolve("_a"), "{}\n" + beat(5) + "\n");
        Files.writeString(folder.resolve(".hidden"), beat(100));

        assertThat(read(ReplayPosition.START))
                .extracting(ReplayFetcher.Entry::clock)
                .containsExactly(5L, 5L, 5L, 9L);
    }

    @Test
    void shouldLoseOnlyTheLineThatIsBad() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.writeBytes(("\uFEFF" + beat(1) + "\r\n\r\n").getBytes(StandardCharsets.UTF_8));
        bytes.writeBytes("{\"kind\":\"node\",\"time\":2,\"node\":\"\u00ff\"}\n".getBytes(StandardCharsets.ISO_8859_1));
        bytes.writeBytes(("[".repeat(5000) + "\n" + beat(3)).getBytes(StandardCharsets.UTF_8));
        Files.write(folder.resolve("a"), bytes.toByteArray());

        assertThat(read(ReplayPosition.START))
                .extracting(
                        ReplayFetcher.Entry::line, entry -> entry.decoded().cause() != null, ReplayFetcher.Entry::clock)
                .containsExactly(tuple(1L, false, 1L), tuple(3L, true, 1L), tuple(4L, true, 1L), tuple(5L, false, 3L));
    }

    @Test
    void shouldGoOnAfterAnArchiveThatBreaksOff() throws Exception {
        byte[] whole = gzip(beat(1) + "\n" + beat(2) + "\n");
        Files.write(folder.resolve("a.gz"), Arrays.copyOf(whole, whole.length - 6));
        Files.writeString(folder.resolve("b"), beat(3));

        assertThat(read(ReplayPosition.START))
                .extracting(entry -> entry.decoded().cause(), ReplayFetcher.Entry::clock)
                .containsExactly(
                        tuple(null, 1L),
                        tuple(null, 2L),
                        tuple("the rest of the file cannot be read: it breaks off", 2L),
                        tuple(null, 3L));
    }

    @Test
    void shouldResumeAFileThatGrewButRereadOneThatWasReplaced() throws Exception {
        Path file = Files.writeString(folder.resolve("a"), beat(1) + "\n");
        ReplayPosition position = new ReplayPosition(
                1L, Map.of(file.toString(), read(ReplayPosition.START).get(0).position()));

        Files.writeString(file, beat(1) + "\n" + beat(2));
        assertThat(read(position)).extracting(ReplayFetcher.Entry::clock).containsExactly(2L);
        Files.writeString(file, beat(7) + "\n" + beat(8));
        assertThat(read(position)).extracting(ReplayFetcher.Entry::clock).containsExactly(7L, 8L);
    }

    @Test
    void shouldResumeInsideAnArrayOnOneLine() throws Exception {
        Path file =
                Files.writeString(folder.resolve("a"), "[" + beat(1) + "," + beat(2) + "," + beat(3) + "]\n" + beat(4));
        ReplayPosition position = new ReplayPosition(
                2L, Map.of(file.toString(), read(ReplayPosition.START).get(1).position()));

        assertThat(read(position))
                .extracting(ReplayFetcher.Entry::line, ReplayFetcher.Entry::clock)
                .containsExactly(tuple(1L, 3L), tuple(2L, 4L));
    }

    @Test
    void shouldTellTwoRecordingsApartThatBothStartWithAnEmptyObject() throws Exception {
        Path file = Files.writeString(folder.resolve("a"), "{}\n" + beat(1) + "\n");
        ReplayPosition position = new ReplayPosition(
                1L, Map.of(file.toString(), read(ReplayPosition.START).get(1).position()));

        Files.writeString(file, "{}\n" + beat(7) + "\n");
        assertThat(read(position)).extracting(ReplayFetcher.Entry::clock).endsWith(7L);
    }

    @Test
    void shouldReadArchivesThatWereJoined() throws Exception {
        Files.write(folder.resolve("a.gz"), gzip(beat(1) + "\n"));
        Files.write(folder.resolve("a.gz"), gzip(beat(2) + "\n"), StandardOpenOption.APPEND);

        assertThat(read(ReplayPosition.START))
                .extracting(ReplayFetcher.Entry::clock)
                .containsExactly(1L, 2L);
    }

    @Test
    void shouldGiveUpOnAnArchiveOfEndlessRejectsAndReadTheNextFile() throws Exception {
        Files.write(folder.resolve("a.gz"), gzip("x\n".repeat(2_000_000)));
        Files.writeString(folder.resolve("b"), beat(3));

        List<ReplayFetcher.Entry> entries = read(ReplayPosition.START);

        assertThat(entries).hasSize(100_003);
        assertThat(entries.get(100_001).decoded().cause()).contains("more than 100000 lines without an update");
        assertThat(entries.get(100_002).clock()).isEqualTo(3);
    }

    @Test
    void shouldNotPassALastLineThatIsStillBeingWritten() throws Exception {
        Files.writeString(folder.resolve("a"), beat(1) + "\n" + beat(2).substring(0, 10));

        assertThat(read(ReplayPosition.START))
                .extracting(entry -> entry.position() != null)
                .containsExactly(true, false);
    }

    @Test
    void shouldNotBelieveLastLinesThatJumpPastTheWallClock() throws Exception {
        long afterAPause = Duration.ofDays(9).toMillis();
        long future = Instant.now().plus(Duration.ofDays(1)).toEpochMilli();
        Files.writeString(folder.resolve("a"), beat(1) + "\n" + beat(afterAPause) + "\n" + beat(future));
        Files.write(folder.resolve("b.gz"), gzip(beat(future + 1) + "\n{}"));

        assertThat(read(ReplayPosition.START))
                .extracting(ReplayFetcher.Entry::clock, entry -> entry.decoded().cause() != null)
                .containsExactly(
                        tuple(1L, false),
                        tuple(afterAPause, false),
                        tuple(afterAPause, true),
                        tuple(afterAPause, true),
                        tuple(afterAPause, false));
    }

    @ParameterizedTest
    @CsvSource({"-60, true", "1, true", "60, false"})
    void shouldHoldAResumedReplaysOnlyLineAgainstTheWallClock(int minutesAhead, boolean believed) throws Exception {
        long time = Instant.now().plus(Duration.ofMinutes(minutesAhead)).toEpochMilli();
        Files.writeString(folder.resolve("a"), beat(time));

        assertThat(read(new ReplayPosition(1L, Map.of())))
                .extracting(ReplayFetcher.Entry::clock)
                .containsExactly(believed ? time : 1L);
    }
}
