package dev.muster.stored;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.MusterProcess;
import dev.muster.testing.Replay;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Seventy minutes of a cluster, with a savepoint at minute 30. {@code before.jsonl} and {@code after.jsonl} tell it in
 * Muster's format, and a sample of each other format is cut in two around the savepoint.
 */
final class ReplayStory {
    static final String INPUT = "input.jsonl";

    /** The lines that follow the savepoint. */
    static final String REST = "rest.jsonl";

    /**
     * All of a sample happens in the savepoint's instant, years after its own times. A run that stops in the middle would
     * find its deployment overdue, and one that reads on would not.
     */
    static final String SETTINGS = """
            retention: 1h
            overrides:
              - match: {namespace: default, job: agent}
                rules: {rollout: {enabled: false}}
            """;

    static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private ReplayStory() {}

    /** The samples are years older than the story before them. Unless heartbeats outvote them, it would lie in the future. */
    static List<String> believed(List<String> lines) {
        List<String> all =
                new ArrayList<>(Collections.nCopies(1000, "{\"kind\":\"heartbeat\",\"time\":\"" + START + "\"}"));
        all.addAll(lines);
        return all;
    }

    static void record(Fixture fixture) throws IOException {
        List<String> before = believed(lines("before.jsonl"));
        List<String> after = new ArrayList<>();
        before.add("a line that is rejected");
        for (String scheduler : List.of("aurora", "armada", "peloton")) {
            List<String> sample = Replay.resource("schedulers/" + scheduler + ".ndjson.gz");
            before.addAll(sample.subList(0, sample.size() / 2));
            after.addAll(sample.subList(sample.size() / 2, sample.size()));
        }
        // Between the start of a drain and its migrations, which only the stored list of draining nodes can explain.
        List<String> nomad = Replay.resource("nomad/recordings/node-drain.ndjson.gz");
        int cut = (int) nomad.stream()
                .takeWhile(line -> !line.contains("\"AllocationUpdateDesiredStatus\""))
                .count();
        before.addAll(nomad.subList(0, cut));
        after.addAll(nomad.subList(cut, nomad.size()));
        after.addAll(lines("after.jsonl"));

        Files.writeString(fixture.file("settings.yaml"), SETTINGS);
        Files.write(fixture.file(INPUT), before);
        Files.write(fixture.file(REST), after);
        run(fixture, 2, "hashmap");
    }

    /** Reads what the input has gained, and returns standard error. */
    static String run(Fixture fixture, int parallelism, String backend) {
        try (MusterProcess muster =
                fixture.run(parallelism, backend, "--input", Fixture.HERE + INPUT, "--output", Fixture.HERE + "out")) {
            assertThat(muster.awaitExit()).as("%s", muster).isZero();
            return muster.stderr();
        }
    }

    private static List<String> lines(String resource) throws IOException {
        try (InputStream in = requireNonNull(ReplayStory.class.getResourceAsStream(resource))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().toList();
        }
    }
}
