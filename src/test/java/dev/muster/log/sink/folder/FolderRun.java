package dev.muster.log.sink.folder;

import dev.muster.config.FolderSettings;
import dev.muster.input.update.JournalEntry;
import dev.muster.log.RecordWriter;
import dev.muster.log.SerializedRecord;
import dev.muster.log.journal.UpdateJson;
import dev.muster.log.row.Row;
import dev.muster.log.row.SourceState;
import dev.muster.view.Given;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.streaming.runtime.tasks.TestProcessingTimeService;
import org.jspecify.annotations.Nullable;

/** Drives a folder's writer as a job does, on a clock that the test moves. */
final class FolderRun implements AutoCloseable {
    static final Instant START = Instant.parse("2026-03-02T00:00:00Z");

    private final RecordWriter records = new RecordWriter("default", 1);
    private final Path folder;
    private final FolderSettings settings;
    private final boolean live;
    private FolderOutput.@Nullable Journal journal;
    private FolderWriter writer;
    private Instant clock = START;
    private long seq;

    /** A place to go back to. */
    record Checkpoint(FolderPosition position, Instant clock) {}

    FolderRun(Path folder, FolderSettings settings, boolean live) throws IOException {
        this(folder, settings, null, live);
    }

    FolderRun(Path folder, FolderSettings settings, FolderOutput.@Nullable Journal journal, boolean live)
            throws IOException {
        this.journal = journal;
        this.folder = folder;
        this.settings = settings;
        this.live = live;
        this.writer = open(null);
    }

    /** Resumes another run, which may still be there. */
    FolderRun(Path folder, Checkpoint checkpoint) throws IOException {
        this.folder = folder;
        this.settings = FolderSettings.DEFAULTS;
        this.live = false;
        this.clock = checkpoint.clock();
        this.writer = open(checkpoint.position());
    }

    private FolderWriter open(@Nullable FolderPosition restored) throws IOException {
        return new FolderWriter(folder, settings, journal, live, 1, restored, new TestProcessingTimeService());
    }

    Instant clock() {
        return clock;
    }

    /** Dates the next records without moving the writer's clock, as a subtask does that is ahead of another. */
    void setClock(Instant time) {
        clock = time;
    }

    void put(Row... rows) throws IOException {
        for (Row row : rows) {
            write(records.write(row, ++seq, clock.toEpochMilli()));
        }
    }

    void remove(Row row) throws IOException {
        write(records.draft(row.streamName(), row.identity()).asRemoval().publish(++seq, clock.toEpochMilli()));
    }

    /** Adds a line to the journal that is dated so far ahead of the clock. */
    void enter(JournalEntry entry, Duration ahead) throws IOException {
        write(new UpdateJson(entry).toRecord(records, clock.plus(ahead).toEpochMilli()));
    }

    void write(SerializedRecord record) throws IOException {
        writer.write(record, null);
    }

    /** Moves the clock, and vouches for all that was written. */
    void pass(Duration time) throws IOException {
        pass(time, SourceState.ENDED);
    }

    void pass(Duration time, SourceState state) throws IOException {
        clock = clock.plus(time);
        write(records.write(Given.source(state, clock), ++seq, clock.toEpochMilli())
                .withAsOf(clock.toEpochMilli()));
        writer.writeWatermark(new Watermark(clock.toEpochMilli()));
    }

    Checkpoint checkpoint() throws IOException {
        writer.flush(false);
        FolderPositionSerializer serializer = new FolderPositionSerializer();
        byte[] stored = serializer.serialize(writer.snapshotState(0).get(0));
        return new Checkpoint(serializer.deserialize(serializer.getVersion(), stored), clock);
    }

    /** Resumes with other settings of the journal. */
    void restore(Checkpoint checkpoint, FolderOutput.@Nullable Journal settings) throws IOException {
        journal = settings;
        restore(checkpoint);
    }

    /** Crashes, and resumes. */
    void restore(Checkpoint checkpoint) throws IOException {
        writer.close();
        clock = checkpoint.clock();
        writer = open(checkpoint.position());
    }

    @Override
    public void close() throws IOException {
        writer.close();
    }
}
