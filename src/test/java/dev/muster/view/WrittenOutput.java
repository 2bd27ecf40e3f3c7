package dev.muster.view;

import dev.muster.log.Header;
import dev.muster.log.RecordCodec;
import dev.muster.log.RecordWriter;
import dev.muster.log.row.Row;
import dev.muster.log.row.StreamName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/** Writes an output folder as a run of one cluster would, with whatever rows a test needs. */
public record WrittenOutput(Path folder, String cluster, long epoch) {
    private static final AtomicLong SEQ = new AtomicLong(1_000_000);

    public WrittenOutput(Path folder) {
        this(folder, "default", 1);
    }

    public WrittenOutput write(Row... rows) {
        return write(Instant.now(), List.of(rows));
    }

    public WrittenOutput write(Instant time, List<? extends Row> rows) {
        rows.stream()
                .collect(Collectors.groupingBy(
                        Row::streamName,
                        LinkedHashMap::new,
                        Collectors.mapping(row -> json(row, time) + "\n", Collectors.joining())))
                .forEach((streamName, lines) -> append(file(streamName), lines));
        return this;
    }

    public void remove(Row row) {
        append(file(row.streamName()), removal(row) + "\n");
    }

    /** A record with a higher {@code seq} than any made before it. */
    public String json(Row row, Instant time) {
        return new RecordWriter(cluster, epoch)
                .write(row, SEQ.incrementAndGet(), time.toEpochMilli())
                .text();
    }

    public String removal(Row row) {
        return new RecordWriter(cluster, epoch)
                .draft(row.streamName(), row.identity())
                .asRemoval()
                .publish(SEQ.incrementAndGet(), System.currentTimeMillis())
                .text();
    }

    public Header header(Row row, Instant time) {
        return new Header(
                row.streamName(),
                RecordCodec.key(cluster, row.identity()),
                SEQ.incrementAndGet(),
                epoch,
                time,
                cluster);
    }

    public Path file(StreamName streamName) {
        return folder.resolve(streamName.toString()).resolve("part-0.jsonl");
    }

    public static void append(Path file, String text) {
        try {
            Files.createDirectories(file.getParent());
            Files.writeString(file, text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
