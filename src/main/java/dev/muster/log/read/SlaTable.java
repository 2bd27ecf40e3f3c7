package dev.muster.log.read;

import dev.muster.input.BadInput;
import dev.muster.log.Header;
import dev.muster.log.OutputRecord;
import dev.muster.log.row.SlaRow;
import dev.muster.log.row.SlaRowBuilder;
import dev.muster.log.row.StreamName;
import dev.muster.rules.SummaryText;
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
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The rows of {@code sla-stats} for some days, of every epoch: the past stays true when Muster starts without state.
 * One thread reads into it, and any may ask it.
 */
public final class SlaTable {
    private final Listener listener = new Listener();
    private final boolean following;
    private Days days = Days.before(LocalDate.EPOCH, 0);
    private LocalDate newest = LocalDate.EPOCH;
    private boolean ordered;
    private @Nullable String doubt = "the figures have not been read yet";

    /** What is being read. After a restart that is not yet what is {@link #shown}, which would lack days meanwhile. */
    private Map<Service, Map<Day, Version>> read = new HashMap<>();

    private Map<Service, Map<Day, Version>> shown = read;

    private record Service(String cluster, JobId job) {}

    private record Day(String group, LocalDate day) {}

    private record Version(long seq, SlaRow row) {}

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

    /** Takes in what the feed has gained. */
    void update(Feed feed, Days wanted) throws IOException {
        begin(wanted, feed.ordered());
        try {
            // A row that an open transaction hides only adds the last minutes.
            feed.read(Map.of(StreamName.SLA_STATS, listener), Set.of(), Duration.ZERO);
            end();
            if (!feed.ordered() && feed.emptied(StreamName.SLA_STATS, "")) {
                fail("rows of sla-stats were deleted from the folder");
            }
        } catch (IOException e) {
            fail(String.valueOf(e.getMessage()));
            throw e;
        }
    }

    private synchronized void begin(Days wanted, boolean feedOrdered) {
        days = wanted;
        ordered = feedOrdered;
    }

    private synchronized void end() {
        shown = read;
        doubt = listener.unreadable.isEmpty()
                ? null
                : "sla-stats holds records that cannot be read, in " + SummaryText.list(listener.unreadable);
    }

    private synchronized void fail(String why) {
        doubt = why;
    }

    public synchronized Days days() {
        return days;
    }

    /** Why rows may be missing. */
    public synchronized @Nullable String doubt() {
        return doubt;
    }

    public synchronized List<JobId> jobs(String cluster) {
        return shown.keySet().stream()
                .filter(service -> service.cluster().equals(cluster))
                .map(Service::job)
                .toList();
    }

    public synchronized List<SlaRow> rows(String cluster, JobId job) {
        return shown.getOrDefault(new Service(cluster, job), Map.of()).values().stream()
                .map(Version::row)
                .filter(row -> days.contains(row.day()))
                .toList();
    }

    private synchronized void add(OutputRecord record) {
        if (record.row() instanceof SlaRow row && keeps(row.day())) {
            if (following && row.day().isAfter(newest)) {
                newest = row.day();
                read.values().forEach(rows -> rows.keySet().removeIf(each -> !keeps(each.day())));
                read.values().removeIf(Map::isEmpty);
            }
            Header header = record.header();
            Version version = new Version(header.seq(), compact(row));
            read.computeIfAbsent(
                            new Service(header.cluster(), new JobId(row.namespace(), row.job())),
                            unused -> new HashMap<>())
                    .merge(
                            new Day(version.row().group(), row.day()),
                            version,
                            (known, next) -> ordered || next.seq() >= known.seq() ? next : known);
        }
    }

    /** Rows come before the {@code sources} row that tells where the data ends, so a follower goes by the newest. */
    private boolean keeps(LocalDate day) {
        return following ? !day.isBefore(newest.minusDays(Days.DEFAULT_COUNT)) : days.contains(day);
    }

    /** A month of a large cluster has over 100,000 rows, with few names among them and mostly empty maps. */
    private static SlaRow compact(SlaRow row) {
        return SlaRowBuilder.builder(row)
                .namespace(row.namespace().intern())
                .job(row.job().intern())
                .group(row.group().intern())
                .missingSeconds(Map.copyOf(row.missingSeconds()))
                .secondsToServe(Map.copyOf(row.secondsToServe()))
                .build();
    }

    private synchronized void startAgain() {
        read = new HashMap<>();
        newest = LocalDate.EPOCH;
    }

    private final class Listener implements Feed.Listener {
        final Set<String> unreadable = new TreeSet<>();

        @Override
        public void record(String place, byte[] json) {
            try {
                RecordParser.parse(StreamName.SLA_STATS, json).ifPresent(SlaTable.this::add);
                if (ordered) {
                    unreadable.remove(place);
                }
            } catch (BadInput e) {
                unreadable.add(place);
            }
        }

        /** Muster removes no row of history. */
        @Override
        public void tombstone(String key) {}

        @Override
        public void restart() {
            startAgain();
            unreadable.clear();
        }

        @Override
        public long historyBytes() {
            return Long.MAX_VALUE;
        }

        @Override
        public Instant historySince(Instant lastCompaction) {
            return following
                    ? lastCompaction.minus(Duration.ofDays(Days.DEFAULT_COUNT + 1))
                    : days().since().atStartOfDay().toInstant(ZoneOffset.UTC);
        }
    }
}
