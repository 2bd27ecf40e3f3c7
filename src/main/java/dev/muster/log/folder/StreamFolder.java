package dev.muster.log.folder;

import dev.muster.log.row.StreamName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The files of one stream in an output folder.
 *
 * <pre>
 * records.jsonl             the rows that were current at the last compaction's time, and every later record
 * TIME-N.jsonl              the finished history that compaction N moved out of it
 * history/TIME-N.jsonl.gz   records.jsonl as it was before compaction N, byte for byte
 * </pre>
 */
public record StreamFolder(Path output, StreamName streamName) {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'").withZone(ZoneOffset.UTC);
    private static final Pattern SEGMENT = Pattern.compile("(\\d{8}T\\d{6}Z)-(\\d{1,18})\\.jsonl(\\.gz)?");

    /** A file that a compaction left, at a clock time. It never changes. */
    public record Segment(Path file, Instant time, long number) {}

    public Path path() {
        return output.resolve(streamName.toString());
    }

    public Path records() {
        return path().resolve("records.jsonl");
    }

    public Path finished(Instant time, long number) {
        return path().resolve(name(time, number));
    }

    public Path archive(Instant time, long number) {
        return history().resolve(name(time, number) + ".gz");
    }

    /** The oldest first. */
    public List<Segment> finished() throws IOException {
        return segments(path());
    }

    /** The oldest first. */
    public List<Segment> archives() throws IOException {
        return segments(history());
    }

    /** The files that hold rows which may still change: {@link #records}, and any that Muster did not name. */
    public List<Path> current() throws IOException {
        return list(path()).stream()
                .filter(file -> segment(file).isEmpty())
                .filter(file -> {
                    String name = file.getFileName().toString();
                    return name.endsWith(".jsonl") && !name.startsWith(".") && Files.isRegularFile(file);
                })
                .toList();
    }

    private Path history() {
        return path().resolve("history");
    }

    private static String name(Instant time, long number) {
        return TIME.format(time) + "-" + number + ".jsonl";
    }

    private static List<Segment> segments(Path folder) throws IOException {
        return list(folder).stream()
                .flatMap(file -> segment(file).stream())
                .sorted(Comparator.comparingLong(Segment::number))
                .toList();
    }

    private static Optional<Segment> segment(Path file) {
        Matcher name = SEGMENT.matcher(file.getFileName().toString());
        try {
            return name.matches()
                    ? Optional.of(
                            new Segment(file, TIME.parse(name.group(1), Instant::from), Long.parseLong(name.group(2))))
                    : Optional.empty();
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        } catch (NoSuchFileException e) {
            return List.of();
        }
    }
}
