package dev.muster.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Output;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes input briefly. A time is the seconds after the start, or the same in words such as {@code "1h2m30s"}. Fields are
 * JSON with single quotes.
 */
public final class Story {
    public static final Instant START = Instant.parse("2026-03-02T10:00:00Z");

    private final List<String> lines = new ArrayList<>();

    public static long seconds(String time) {
        String iso = time.contains("d") ? time.replaceFirst("d(?=.)", "dT") : "T" + time;
        return Duration.parse("P" + iso).toSeconds();
    }

    public static String words(Duration time) {
        String words =
                "%dd%dh%dm%ds".formatted(time.toDays(), time.toHoursPart(), time.toMinutesPart(), time.toSecondsPart());
        return time.isZero() ? "0s" : words.replaceAll("(?<!\\d)0[dhms]", "");
    }

    public static String line(long second, String kind, String fields) {
        return ("{'time':'" + at(second) + "','kind':'" + kind + "'" + (fields.isEmpty() ? "" : "," + fields) + "}")
                .replace('\'', '"');
    }

    public static String line(String time, String kind, String fields) {
        return line(seconds(time), kind, fields);
    }

    public static String at(long second) {
        return START.plusSeconds(second).toString();
    }

    public static String at(String time) {
        return at(seconds(time));
    }

    public static List<JsonNode> wanted(String... rows) {
        return Arrays.stream(rows)
                .map(row -> Output.json("{" + row.replace('\'', '"') + "}"))
                .toList();
    }

    public Story add(long second, String kind, String fields) {
        lines.add(line(second, kind, fields));
        return this;
    }

    public Story add(String time, String kind, String fields) {
        return add(seconds(time), kind, fields);
    }

    /** Adds a record of the job {@code web}. */
    public Story job(long second, String fields) {
        return add(second, "job", "'job':'web'," + fields);
    }

    public Story job(String time, String fields) {
        return job(seconds(time), fields);
    }

    /** Adds a record of a task of {@code web}. An id that starts with a digit has that instance number. */
    public Story task(long second, String id, String state, String... fields) {
        String instance = Character.isDigit(id.charAt(0)) ? ",'instance':" + id.charAt(0) : "";
        return add(
                second,
                "task",
                "'job':'web','task':'" + id + "','node':'n-" + id + "','state':'" + state + "'" + instance
                        + Arrays.stream(fields).map(field -> "," + field).collect(Collectors.joining()));
    }

    public Story task(String time, String id, String state, String... fields) {
        return task(seconds(time), id, state, fields);
    }

    public List<String> lines() {
        return lines;
    }

    public Output until(long second) throws Exception {
        return until(second, "");
    }

    public Output until(long second, String settingsYaml) throws Exception {
        return Rig.replay(
                Stream.concat(lines.stream(), Stream.of(line(second, "heartbeat", "")))
                        .toList(),
                settingsYaml);
    }

    public Output until(String time) throws Exception {
        return until(time, "");
    }

    public Output until(String time, String settingsYaml) throws Exception {
        return until(seconds(time), settingsYaml);
    }
}
