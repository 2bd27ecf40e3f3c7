package dev.muster.contract;

import dev.muster.testing.Output;
import dev.muster.testing.Replay;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A short history in Muster's format that uses every input field, and leads to every kind of record. */
final class Story {
    static final Path FOLDER = Path.of("src/test/resources/golden");

    private static final String SETTINGS = """
            cluster: golden
            retention: 1h
            journal: true
            meta: {annotations: [runbook]}
            overrides:
              - {match: {namespace: shop}, labels: {team: web}, rules: {availability: {severity: critical}}}
              - {match: {meta: {team: ops}}}
            """;

    private static Output output;

    private Story() {}

    static List<String> updates() {
        return Manual.read(FOLDER.resolve("input.jsonl")).lines().toList();
    }

    /** The records of the updates, and of one bad line after them. */
    static synchronized Output output() {
        if (output == null) {
            output = Replay.run(
                    Stream.concat(updates().stream(), Stream.of("{\"kind\":\"task\"}"))
                            .toList(),
                    SETTINGS);
        }
        return output;
    }
}
