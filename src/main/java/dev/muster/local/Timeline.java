package dev.muster.local;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.OutputRecord;
import dev.muster.log.RecordCodec;
import dev.muster.log.row.StreamName;
import dev.muster.log.row.ViolationRow;
import dev.muster.log.sink.folder.FolderOutput;
import dev.muster.rules.SummaryText;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Lists a finished run's violations in the order in which they fired and resolved. */
public final class Timeline {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("HH:mm:ss").withZone(ZoneOffset.UTC);

    private Timeline() {}

    public static List<String> of(Path folder) throws IOException {
        Path file = FolderOutput.file(folder, StreamName.SLA_VIOLATIONS);
        List<String> written = Files.exists(file) ? Files.readAllLines(file) : List.of();
        return written.stream()
                .flatMap(line -> RecordCodec.read(line.getBytes(StandardCharsets.UTF_8)).stream())
                .sorted(Comparator.comparing(
                                (OutputRecord record) -> record.header().time())
                        .thenComparing(record -> record.header().key()))
                .flatMap(record -> record.row() instanceof ViolationRow row
                        ? lines(record.header().time(), row)
                        : Stream.empty())
                .toList();
    }

    private static Stream<String> lines(Instant time, ViolationRow row) {
        String subject =
                row.job() != null ? row.namespace() + "/" + row.job() : requireNonNullElse(row.nodeName(), row.node());
        String head = "%s  %-8s  %-12s  %s".formatted(TIME.format(time), row.state(), row.rule(), subject);
        if (row.until() == null) {
            return Stream.of(head, "  " + row.summary());
        }
        return Stream.of(head + ", after "
                + SummaryText.duration(
                        Duration.between(row.began(), row.until()).toMillis()));
    }
}
