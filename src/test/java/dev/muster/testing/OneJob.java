package dev.muster.testing;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.input.Decoded;
import dev.muster.input.update.JobHistory;
import dev.muster.input.update.NativeUpdate;
import dev.muster.input.update.Update;
import dev.muster.log.row.GroupStats;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.Row;
import dev.muster.log.row.RunRow;
import dev.muster.log.row.StreamName;
import dev.muster.rules.Policy;
import dev.muster.rules.RecordingContext;
import dev.muster.rules.coverage.CoverageLogic;
import dev.muster.rules.coverage.SiteLogic;
import dev.muster.rules.job.JobLogic;
import dev.muster.scheduler.LineDecoder;
import dev.muster.scheduler.Schedulers;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.Task;
import dev.muster.state.coverage.CoverageEvent;
import dev.muster.state.coverage.CoverageEventBuilder;
import dev.muster.state.coverage.SystemJobEvent;
import dev.muster.state.violation.Violation;
import dev.muster.upgrade.SystemJobMigration;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs one job's updates through the decoders, the job's logic and the coverage logic, without Flink. It is for tests
 * with too many cases for a {@link Replay} each.
 */
public final class OneJob {
    private final JobLogic job;
    private final SiteLogic sites = new SiteLogic(new MemoryStore(), Policy.DEFAULTS);
    private final Map<JobId, CoverageLogic> coverage = new HashMap<>();
    private final Policy policy;
    private final Map<List<?>, Row> current = new LinkedHashMap<>();
    private final RecordingContext moment = new Collecting();
    private long now;
    private @Nullable JobHistory history;

    public OneJob() {
        this(Policy.DEFAULTS);
    }

    public OneJob(Policy policy) {
        job = new JobLogic(new MemoryStore(), policy, this::step);
        this.policy = policy;
    }

    /** Applies lines, each a {@code String} or a {@code JsonNode}. None may be rejected. */
    public OneJob read(Object... lines) {
        for (Object line : lines) {
            Decoded decoded = decode(line);
            assertThat(decoded.cause()).isNull();
            if (decoded.newest() != null) {
                advanceTo(decoded.newest());
            }
            decoded.updates().forEach(this::apply);
        }
        return this;
    }

    public static Decoded decode(Object line) {
        return new LineDecoder(Schedulers.AUTO).decode(line.toString().getBytes(StandardCharsets.UTF_8), null);
    }

    public void apply(Update update) {
        if (update.node() != null) {
            moment.send(CoverageEventBuilder.builder()
                    .clock(now)
                    .node(update.node())
                    .build());
        } else {
            job.apply(update, moment);
            settle();
        }
    }

    private void settle() {
        job.settle(moment);
        job.writeRows(moment);
        job.archive(moment);
    }

    private void step(NativeUpdate update, JobHistory seen) {
        history = seen;
        Schedulers.named(update.format()).step(update, seen);
    }

    /** A task that a format's step has stored. */
    public Task task(String id) {
        // The question takes the job out of its archive.
        assertThat(job.isEmpty()).isFalse();
        return requireNonNull(requireNonNull(history).task(id));
    }

    /** Ends the waits that are due up to this time. The clock never falls. */
    public OneJob advanceTo(Instant time) {
        while (job.due() <= time.toEpochMilli()) {
            now = Math.max(now, job.due());
            settle();
        }
        now = Math.max(now, time.toEpochMilli());
        return this;
    }

    public <R extends Row> List<R> rows(Class<R> type) {
        return current.values().stream()
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }

    public JobStatsRow stats() {
        assertThat(rows(JobStatsRow.class)).hasSize(1);
        return rows(JobStatsRow.class).get(0);
    }

    public GroupStats group() {
        return requireNonNull(stats().groups().get(Group.DEFAULT));
    }

    /** The runs, oldest first. */
    public List<RunRow> runs() {
        return rows(RunRow.class).stream()
                .sorted(Comparator.comparing(RunRow::created))
                .toList();
    }

    /** Each firing and each resolution, in order. */
    public List<Violation> violations() {
        return moment.violations;
    }

    /** Keeps only the current rows, and runs the coverage logic too. */
    private final class Collecting extends RecordingContext {
        @Override
        public long now() {
            return now;
        }

        @Override
        public void put(Row row) {
            current.put(List.of(row.streamName(), row.identity()), row);
        }

        @Override
        public void remove(StreamName streamName, List<?> identity) {
            current.remove(List.of(streamName, identity));
        }

        @Override
        public void send(CoverageEvent event) {
            sites.apply(event, this);
        }

        @Override
        public void send(SystemJobEvent event) {
            CoverageLogic logic = coverage.computeIfAbsent(
                    event.job(), id -> new CoverageLogic(new MemoryStore(), policy, SystemJobMigration::adopt));
            logic.apply(event, this);
            logic.writeRows(this);
        }
    }
}
