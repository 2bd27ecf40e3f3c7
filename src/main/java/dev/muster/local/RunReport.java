package dev.muster.local;

import dev.muster.connector.file.ReplayListener;
import dev.muster.cron.Launches;
import dev.muster.log.OutputRecord;
import dev.muster.log.RecordCodec;
import dev.muster.log.SerializedRecord;
import dev.muster.log.row.Reject;
import dev.muster.log.row.Row;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRow;
import dev.muster.log.row.StreamName;
import dev.muster.log.row.ViolationRow;
import dev.muster.rules.SummaryText;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.Schedule;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.jspecify.annotations.Nullable;

/**
 * What a local run has read and written so far.
 *
 * <p>Operators are serialized even on a mini-cluster, so they find the report again by its id.
 */
public final class RunReport implements AutoCloseable {
    private static final Map<String, RunReport> OPEN = new ConcurrentHashMap<>();
    private static final int REJECTS_SHOWN = 5;

    private final String id = UUID.randomUUID().toString();
    private final LongAdder lines = new LongAdder();
    private final LongAdder unreadable = new LongAdder();
    private final LongAdder records = new LongAdder();

    private final LongAdder changes = new LongAdder();
    private final Set<String> firing = new HashSet<>();
    private final List<Reject> firstRejects = new ArrayList<>();
    private final NavigableMap<Instant, Boolean> blindness = new ConcurrentSkipListMap<>();
    private final Map<JobId, FirstSchedule> schedules = new ConcurrentHashMap<>();
    private volatile long clock;
    private long resolved;
    private long rejects;
    private @Nullable SourcesRow sources;

    /** Gives the number of open violations, or nothing while it is not known. */
    private Supplier<OptionalLong> open = () -> OptionalLong.of(firing.size());

    public RunReport() {
        OPEN.put(id, this);
    }

    ReplayListener lineCounter() {
        return new Listener(id);
    }

    private record FirstSchedule(Schedule schedule, long clock) {}

    private record Listener(String report) implements ReplayListener {
        @Override
        public void count(long lines, long unreadable, long clock) {
            with(report, found -> {
                found.lines.add(lines);
                found.unreadable.add(unreadable);
                found.clock = clock;
            });
        }

        @Override
        public void blind(boolean blind, long clock) {
            with(report, found -> found.blindness.put(Instant.ofEpochMilli(clock), blind));
        }

        @Override
        public void scheduled(JobId job, Schedule schedule, long clock) {
            with(report, found -> found.schedules.putIfAbsent(job, new FirstSchedule(schedule, clock)));
        }
    }

    void tap(DataStream<SerializedRecord> published) {
        published.sinkTo(new Tap(id)).uid("sink-report").name("report").setParallelism(published.getParallelism());
    }

    private static void with(String id, Consumer<RunReport> action) {
        RunReport report = OPEN.get(id);
        if (report != null) {
            action.accept(report);
        }
    }

    private record Tap(String report) implements Sink<SerializedRecord> {
        @Override
        public SinkWriter<SerializedRecord> createWriter(WriterInitContext context) {
            return new SinkWriter<>() {
                @Override
                public void write(SerializedRecord record, Context unused) {
                    with(report, found -> found.see(record));
                }

                @Override
                public void flush(boolean endOfInput) {}

                @Override
                public void close() {}
            };
        }
    }

    private void see(SerializedRecord record) {
        if (record.keyOnly()) {
            return;
        }
        records.add(record.repeat() ? 0 : 1);
        changes.add(record.streamName() == StreamName.SOURCES ? 0 : 1);
        if (record.streamName() == StreamName.SLA_VIOLATIONS
                || record.streamName() == StreamName.REJECTS
                || record.streamName() == StreamName.SOURCES) {
            RecordCodec.read(record.json()).map(OutputRecord::row).ifPresent(row -> see(record.key(), row));
        }
    }

    private synchronized void see(String key, Row row) {
        if (row instanceof SourcesRow freshness) {
            sources = freshness;
        } else if (row instanceof Reject reject) {
            rejects++;
            firstRejects.add(reject);
            firstRejects.sort(Comparator.comparing(Reject::source).thenComparingLong(Reject::position));
            firstRejects
                    .subList(Math.min(REJECTS_SHOWN, firstRejects.size()), firstRejects.size())
                    .clear();
        } else if (row instanceof ViolationRow violation && violation.state() == ViolationRow.State.FIRING) {
            firing.add(key);
        } else {
            firing.remove(key);
            resolved++;
        }
    }

    /** Replaces the report's own count, which misses what fired before a resume and is not written again. */
    synchronized void setOpenViolations(OptionalLong count) {
        open = () -> count;
    }

    /** The records so far, without those of {@code sources}, which also come when nothing happens. */
    long changes() {
        return changes.sum();
    }

    /** The clock time up to which a replay has read. */
    long clock() {
        return clock;
    }

    /** At each time at which a replayed journal says so, whether its run was blind from then on. */
    public NavigableMap<Instant, Boolean> blindness() {
        return blindness;
    }

    /** Of each periodic job that a replayed journal had by a time, the second launch since its first line. */
    public Map<JobId, Instant> secondLaunches(Instant knownBy) {
        Map<JobId, Instant> second = new HashMap<>();
        schedules.forEach((job, first) -> {
            if (first.clock() <= knownBy.toEpochMilli()) {
                Launches launches = Launches.of(first.schedule());
                second.put(job, Instant.ofEpochMilli(launches.after(launches.after(first.clock()))));
            }
        });
        return second;
    }

    /** The first of the rejected lines, if there is one. */
    public synchronized Optional<Reject> firstReject() {
        return firstRejects.stream().findFirst();
    }

    synchronized @Nullable SourcesRow sources() {
        return sources;
    }

    synchronized boolean ended() {
        return sources != null && sources.state() == SourceState.ENDED;
    }

    public boolean nothingReadable() {
        return lines.sum() > 0 && lines.sum() == unreadable.sum();
    }

    /** The counts in one line. Live sources count their lines in Flink's metrics instead. */
    synchronized String counts() {
        String read =
                lines.sum() > 0 || ended() ? "Read " + SummaryText.count(lines.sum(), "line") + ", wrote " : "Wrote ";
        return "%s%s. Violations: %s. Rejected: %d."
                .formatted(read, SummaryText.count(records.sum(), "record"), violations(), rejects);
    }

    private String violations() {
        if (sources != null && sources.omission(List.of(StreamName.SLA_VIOLATIONS)) != null) {
            return "not counted, as the setting streams leaves them out";
        }
        OptionalLong count = open.get();
        return (count.isPresent() ? count.getAsLong() + " firing, " : "") + resolved + " resolved";
    }

    public synchronized List<String> summary(boolean stopped) {
        List<String> summary = new ArrayList<>();
        summary.add((stopped ? "Stopped. " : "") + counts());
        firstRejects.forEach(
                reject -> summary.add("  " + reject.source() + ":" + reject.position() + ": " + reject.cause()));
        if (rejects > firstRejects.size()) {
            summary.add("  and " + (rejects - firstRejects.size()) + " more in the rejects stream");
        }
        if (nothingReadable()) {
            summary.add("muster: no line of the input could be read");
        }
        return summary;
    }

    @Override
    public void close() {
        OPEN.remove(id);
    }
}
