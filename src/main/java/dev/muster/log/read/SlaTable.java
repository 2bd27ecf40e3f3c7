package dev.muster.log.read;

import dev.muster.log.Header;
import dev.muster.log.NewestByKey;
import dev.muster.log.OutputRecord;
import dev.muster.log.Versioned;
import dev.muster.log.row.SlaRow;
import dev.muster.log.row.SlaRowBuilder;
import dev.muster.log.row.StreamName;
import dev.muster.state.cluster.JobId;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of {@code sla-stats} for some days, of every epoch: the past stays true when Muster starts without state.
 * One thread reads into it, and any may ask it.
 */
public final class SlaTable {
    private final RecordParser parser = new RecordParser(StreamName.SLA_STATS);
    private final boolean following;
    private Days days = Days.before(LocalDate.EPOCH, 0);
    private LocalDate newest = LocalDate.EPOCH;

    private @Nullable String doubt = "the figures have not been read yet";

    /** A restarted stream is read into a new map, which replaces {@link #shown} only once it has all days. */
    private Map<Service, NewestByKey<Day, Version>> read = new HashMap<>();

    private Map<Service, NewestByKey<Day, Version>> shown = read;

    private final Map<Map<String, String>, Map<String, String>> labelSets = new HashMap<>();

    private record Service(String cluster, JobId job) {}

    private record Day(String group, LocalDate day) {}

    /** Leaves out the header, which no figure needs. */
    private record Version(long seq, long epoch, SlaRow row) implements Versioned {}

    private SlaTable(boolean following) {
        this.following = following;
    }

    /** For one reading, of any days. */
    public static SlaTable once() {
        return new SlaTable(false);
    }

    /** For repeated readings of the {@linkplain Days#DEFAULT_COUNT last days}, wherever the data comes to end. */
    public static SlaTable following() {
        return new SlaTable(true);
    }

    /** Reads the feed's new rows. */
    void update(Feed feed, Days wanted) throws IOException {
        begin(wanted);
        try {
            // Do not wait for open transactions: they hide only the last minutes of the current day.
            feed.read(Map.of(StreamName.SLA_STATS, new Listener()), Set.of(), Duration.ZERO);
            end();
            if (feed.emptied(StreamName.SLA_STATS, "")) {
                fail("rows of sla-stats were deleted from the folder");
            }
        } catch (IOException e) {
            fail(String.valueOf(e.getMessage()));
            throw e;
        }
    }

    private synchronized void begin(Days wanted) {
        days = wanted;
    }

    private synchronized void end() {
        shown = read;
        doubt = parser.damage().orElse(null);
    }

    private synchronized void fail(String why) {
        doubt = why;
    }

    public synchronized Days days() {
        return days;
    }

    /** Whether it has what a table that was read {@link #once} for these days would have. */
    public synchronized boolean holds(Days wanted) {
        return doubt == null && days.equals(wanted) && keeps(dayBefore());
    }

    /** Why rows may be missing. */
    public synchronized @Nullable String doubt() {
        return doubt;
    }

    public synchronized List<String> clusters() {
        return shown.keySet().stream()
                .map(Service::cluster)
                .distinct()
                .filter(cluster -> !jobs(cluster).isEmpty())
                .toList();
    }

    public synchronized List<JobId> jobs(String cluster) {
        return shown.keySet().stream()
                .filter(service -> service.cluster().equals(cluster)
                        && !rows(cluster, service.job()).isEmpty())
                .map(Service::job)
                .toList();
    }

    public synchronized List<SlaRow> rows(String cluster, JobId job) {
        return Stream.ofNullable(shown.get(new Service(cluster, job)))
                .flatMap(versions -> versions.records().stream())
                .map(Version::row)
                .filter(row -> days.contains(row.day()))
                .toList();
    }

    /** Whether a job is older than the days. */
    public synchronized boolean measuredTheDayBefore(String cluster, JobId job) {
        NewestByKey<Day, Version> versions = shown.get(new Service(cluster, job));
        return versions != null
                && versions.records().stream().anyMatch(each -> each.row().day().equals(dayBefore()));
    }

    private LocalDate dayBefore() {
        return days.since().minusDays(1);
    }

    private synchronized void add(OutputRecord record) {
        if (record.row() instanceof SlaRow row && keeps(row.day())) {
            if (following && row.day().isAfter(newest)) {
                newest = row.day();
                labelSets.clear();
                read.values()
                        .forEach(rows -> rows.records()
                                .removeIf(each -> !keeps(each.row().day())));
                read.values().removeIf(rows -> rows.records().isEmpty());
            }
            Header header = record.header();
            Version version = new Version(header.seq(), header.epoch(), compact(row));
            read.computeIfAbsent(
                            new Service(header.cluster(), new JobId(row.namespace(), row.job())),
                            unused -> new NewestByKey<>())
                    .put(new Day(version.row().group(), row.day()), version);
        }
    }

    /** When following, the window ends at the newest day read, since the {@code sources} row arrives later. */
    private boolean keeps(LocalDate day) {
        return following
                ? !day.isBefore(newest.minusDays(Days.DEFAULT_COUNT))
                : days.contains(day) || day.equals(dayBefore());
    }

    /** Interns the names and labels, and shrinks the maps to save memory: a month of a large cluster has over 100,000 rows. */
    private SlaRow compact(SlaRow row) {
        return SlaRowBuilder.builder(row)
                .namespace(row.namespace().intern())
                .job(row.job().intern())
                .group(row.group().intern())
                .missingSeconds(Map.copyOf(row.missingSeconds()))
                .secondsToServe(Map.copyOf(row.secondsToServe()))
                .labels(row.labels() == null ? null : labelSets.computeIfAbsent(row.labels(), Map::copyOf))
                .build();
    }

    private synchronized void startAgain() {
        read = new HashMap<>();
        newest = LocalDate.EPOCH;
    }

    private final class Listener implements Feed.Listener {
        @Override
        public void record(String place, byte[] json) {
            parser.parse(place, json).ifPresent(SlaTable.this::add);
        }

        @Override
        public void restart() {
            startAgain();
            parser.restart();
        }

        @Override
        public long historyBytes() {
            return Long.MAX_VALUE;
        }

        @Override
        public Instant historySince(Instant lastCompaction) {
            return following
                    ? lastCompaction.minus(Duration.ofDays(Days.DEFAULT_COUNT + 1))
                    : days().since().minusDays(1).atStartOfDay().toInstant(ZoneOffset.UTC);
        }
    }
}
