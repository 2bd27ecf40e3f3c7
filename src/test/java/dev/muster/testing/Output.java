package dev.muster.testing;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.log.RecordCodec;
import dev.muster.log.row.Row;
import dev.muster.log.row.StreamName;
import dev.muster.view.WrittenOutput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The records of a run, read as a consumer would: as JSON, without Muster's own codec. */
public record Output(List<JsonNode> all) {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Reads a folder as it is now. An unfinished last line is left out. */
    public static Output of(Path folder) {
        List<String> lines = new ArrayList<>();
        for (StreamName streamName : StreamName.values()) {
            Path stream = folder.resolve(streamName.toString());
            try (Stream<Path> files = Files.exists(stream) ? Files.list(stream) : Stream.empty()) {
                for (Path file : files.filter(each -> each.toString().endsWith(".jsonl"))
                        .sorted()
                        .toList()) {
                    String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
                    text.substring(0, text.lastIndexOf('\n') + 1).lines().forEach(lines::add);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return parse(lines);
    }

    public static Output parse(List<String> lines) {
        return new Output(lines.stream().map(Output::json).toList());
    }

    public static JsonNode json(String text) {
        try {
            return JSON.readTree(text);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes the records into a folder that the commands can read, and gives that. */
    public Path writeTo(Path folder) {
        all.stream()
                .collect(Collectors.groupingBy(
                        record -> record.get("stream").asText(),
                        Collectors.mapping(record -> record + "\n", Collectors.joining())))
                .forEach((stream, lines) ->
                        WrittenOutput.append(folder.resolve(stream).resolve("all.jsonl"), lines));
        return folder;
    }

    /** All records of a stream, in the order in which they were written. */
    public List<JsonNode> records(String stream) {
        return all.stream()
                .filter(record -> record.get("stream").asText().equals(stream))
                .toList();
    }

    /** The current rows of a stream, sorted by key. */
    public List<JsonNode> rows(String stream) {
        Map<String, JsonNode> newest = new TreeMap<>();
        for (JsonNode record : records(stream)) {
            newest.merge(
                    record.get("key").asText(),
                    record,
                    (one, other) -> one.get("seq").asLong() > other.get("seq").asLong() ? one : other);
        }
        return newest.values().stream()
                .filter(row -> !row.path("deleted").asBoolean())
                .toList();
    }

    /** The current rows of a stream that have this value in this field. */
    public List<JsonNode> rows(String stream, String field, String value) {
        return rows(stream).stream()
                .filter(row -> row.path(field).asText().equals(value))
                .toList();
    }

    /** The current rows without the header fields that differ between equal runs. */
    public List<JsonNode> bodies(String stream) {
        return rows(stream).stream()
                .<JsonNode>map(row -> row.<ObjectNode>deepCopy().remove(List.of("seq", "epoch", "time")))
                .toList();
    }

    /** The current rows of a stream as the production code reads them. */
    public <R extends Row> List<R> rows(Class<R> type) {
        StreamName streamName = Arrays.stream(StreamName.values())
                .filter(candidate -> candidate.rowType() == type)
                .findFirst()
                .orElseThrow();
        return rows(streamName.toString()).stream()
                .map(row -> type.cast(RecordCodec.read(row.toString().getBytes(StandardCharsets.UTF_8))
                        .orElseThrow()
                        .row()))
                .toList();
    }
}
