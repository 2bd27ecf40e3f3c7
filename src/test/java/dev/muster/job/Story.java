package dev.muster.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Output;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes input briefly. Times are seconds after the start, and fields are JSON with single quotes. */
final class Story {
    static final Instant START = Instant.parse("2026-03-02T10:00:00Z");

    private final List<String> lines = new ArrayList<>();

    static String line(long second, String kind, String fields) {
        return ("{'time':'" + at(second) + "','kind':'" + kind + "'" + (fields.isEmpty() ? "" : "," + fields) + "}")
                .replace('\'', '"');
    }

    static String at(long second) {
        return START.plusSeconds(second).toString();
    }

    static List<JsonNode> wanted(String... rows) {
        return Arrays.stream(rows)
                .map(row -> Output.json("{" + row.replace('\'', '"') + "}"))
                .toList();
    }

    Story add(long second, String kind, String fields) {
        lines.add(line(second, kind, fields));
        return this;
    }

    /** Adds a record of the job {@code web}. */
    Story job(long second, String fields) {
        return add(second, "job", "'job':'web'," + fields);
    }

    /** Adds a record of a task of {@code web}. An id that starts with a digit has that instance number. */
    Story task(long second, String id, String state, String... fields) {
        String instance = Character.isDigit(id.charAt(0)) ? ",'instance':" + id.charAt(0) : "";
        return add(
                second,
                "task",
                "'job':'web','task':'" + id + "','node':'n-" + id + "','state':'" + state + "'" + instance
                        + Arrays.stream(fields).map(field -> "," + field).collect(Collectors.joining()));
    }

    List<String> lines() {
        return lines;
    }

    Output until(long second) throws Exception {
        return until(second, "");
    }

    Output until(long second, String settingsYaml) throws Exception {
        return Rig.replay(
                Stream.concat(lines.stream(), Stream.of(line(second, "heartbeat", "")))
                        .toList(),
                settingsYaml);
    }
}
