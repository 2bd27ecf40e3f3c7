package dev.muster.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.log.read.Days;
import dev.muster.log.read.OutputReader;
import dev.muster.log.read.RecentRuns;
import dev.muster.log.read.SlaTable;
import dev.muster.log.read.Snapshot;
import dev.muster.testing.Output;
import dev.muster.view.DirectAccess;
import dev.muster.view.Given;
import dev.muster.view.metrics.Counters;
import dev.muster.view.metrics.Exposition;
import dev.muster.view.terminal.Screen;
import dev.muster.view.terminal.Status;
import dev.muster.view.web.Page;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/** Follows an output folder as {@code serve} does, and gives what {@code status}, the page and the metrics say. */
final class Views implements AutoCloseable {
    private final DirectAccess output;
    private final OutputReader reader;
    private final Counters counters = new Counters();
    private final RecentRuns runs;
    private final SlaTable sla = SlaTable.following();

    Views(Path folder) throws IOException {
        reader = OutputReader.open(Given.reading(folder), OutputReader.STATE, Duration.ofSeconds(30));
        output = new DirectAccess(Given.reading(folder));
        runs = reader.followHistory(counters::accept);
    }

    /**
     * What they say at one time.
     *
     * @param overview as {@code status --json} prints it
     * @param pages the data of a job's view, by its name
     * @param metrics the lines of {@code /metrics}
     */
    record Look(JsonNode overview, Function<String, JsonNode> pages, List<String> metrics) {
        JsonNode status(String job) {
            return overview.get("jobs")
                    .valueStream()
                    .filter(summary -> summary.get("job").asText().equals(job))
                    .findFirst()
                    .orElseThrow();
        }

        JsonNode page(String job) {
            return pages.apply(job);
        }

        double metric(String name, String job) {
            return metrics.stream()
                    .filter(line -> line.startsWith(name + "{") && line.contains("job_name=\"" + job + "\""))
                    .map(line -> Double.valueOf(line.substring(line.lastIndexOf(' '))))
                    .findFirst()
                    .orElseThrow();
        }
    }

    Look look() throws IOException {
        Instant now = Feed.time(Simulation.SECONDS);
        Snapshot snapshot = reader.read();
        counters.settle(snapshot, now);
        reader.readSla(sla, Days.before(snapshot.endOfData(now), 1));
        StringWriter status = new StringWriter();
        new Status(output, Duration.ofSeconds(30), new Screen(new PrintWriter(status), false, true), true).overview();
        ByteArrayOutputStream metrics = new ByteArrayOutputStream();
        Exposition.of(snapshot, counters, now).writeTo(metrics);
        return new Look(
                Output.json(status.toString()).at("/clusters/0"),
                job -> Page.ofJob(snapshot, runs, sla, job, now),
                metrics.toString(StandardCharsets.UTF_8).lines().toList());
    }

    @Override
    public void close() {
        output.close();
        reader.close();
    }
}
