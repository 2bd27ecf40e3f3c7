package dev.muster.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.input.update.SourceStatus;
import dev.muster.input.update.Update;
import dev.muster.job.Rig;
import dev.muster.log.row.SourceState;
import dev.muster.testing.Output;
import dev.muster.view.DirectAccess;
import dev.muster.view.Given;
import dev.muster.view.WrittenOutput;
import dev.muster.view.drain.DrainAnswer;
import dev.muster.view.drain.DrainCheck;
import dev.muster.view.drain.DrainOptions;
import dev.muster.view.drain.NodeSelection;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;

/** A Muster that reads a history up to some second, and keeps an output folder that its readers can be asked about. */
final class RunningMuster implements AutoCloseable {
    private final Rig rig;
    private final Path folder;
    private int linesRead;
    private int recordsWritten;

    RunningMuster(Timings settings, Path folder) throws Exception {
        this.rig = new Rig(settings.yaml());
        this.folder = folder;
    }

    /** Brings the folder to the middle of this second, when all that happened in it has been judged. */
    void readThrough(List<Line> input, int second) throws Exception {
        Instant time = Feed.time(second).plusMillis(500);
        feed(input, second);
        rig.feed(Feed.heartbeat(time));
        write(time);
    }

    /** Reads the rest, and ends the replay. */
    Output finish(List<Line> input) throws Exception {
        feed(input, Simulation.SECONDS);
        Instant end = Feed.time(Simulation.SECONDS);
        rig.feed(Update.of(SourceStatus.of("replay", SourceState.ENDED)
                .lastHeard(end.toEpochMilli())
                .keepsTimes(true)
                .build()));
        rig.end();
        write(end);
        return rig.output();
    }

    void restore() throws Exception {
        rig.restore(UnaryOperator.identity());
    }

    /** Asks {@code drain-check}, with no option that overrules it. */
    boolean allowsDrain(List<Line> input, int second, List<String> nodes, boolean paced) {
        try (DirectAccess output = new DirectAccess(Given.reading(folder))) {
            readThrough(input, second);
            DrainOptions options = new DrainOptions(paced, false, false, List.of(), true, false, Duration.ZERO);
            DrainAnswer answer = new DrainCheck(output, new NodeSelection(nodes, null, null), options).answer();
            assertThat(answer.reasons())
                    .as("doubts about %s at %s", nodes, Story.clock(second))
                    .isEmpty();
            return answer.verdict() == DrainAnswer.Verdict.SAFE;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private void feed(List<Line> input, int second) throws Exception {
        while (linesRead < input.size() && input.get(linesRead).second() <= second) {
            rig.feed(input.get(linesRead++).text());
        }
    }

    /** The readers take the folder for a replay that ended at this time. */
    private void write(Instant time) {
        List<JsonNode> records = rig.output().all();
        new Output(records.subList(recordsWritten, records.size()).stream()
                        .filter(record -> !record.get("stream").asText().equals("sources"))
                        .toList())
                .writeTo(folder);
        recordsWritten = records.size();
        new WrittenOutput(folder, "default", records.get(0).get("epoch").asLong())
                .write(time, List.of(Given.source(SourceState.ENDED, time)));
    }

    @Override
    public void close() throws Exception {
        rig.close();
    }
}
