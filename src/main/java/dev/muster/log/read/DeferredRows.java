package dev.muster.log.read;

import static java.util.Objects.requireNonNull;

import dev.muster.log.Header;
import dev.muster.log.OutputRecord;
import dev.muster.log.RecordCodec;
import dev.muster.log.RecordLine;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.Row;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Current rows of one stream, cluster and epoch whose lines are known to be intact. A job or placement is parsed only
 * when a view first asks for it, which any thread may do.
 */
final class DeferredRows {
    private final Header origin;
    private final PackedLines lines;
    private final BitSet current;
    private final AtomicReferenceArray<@Nullable Row> parsed;

    /** Of {@code client-status}: the slots by the two parts of their keys, which are split before the last slash. */
    private final Chains byStart;

    private final Chains byEnd;

    /** Of {@code job-stats}, by slot. */
    private final @Nullable KnownJob[] jobs;

    /**
     * Does what every question needs, since streams are read side by side and indexed together only afterwards.
     *
     * @param origin the header of any of the lines
     */
    DeferredRows(Header origin, PackedLines lines) {
        this.origin = origin;
        this.lines = lines;
        this.current = lines.rows();
        this.parsed = new AtomicReferenceArray<>(lines.size());
        this.byStart = new Chains(lines.size());
        this.byEnd = new Chains(lines.size());
        this.jobs = new KnownJob[lines.size()];
        slots().forEach(slot -> {
            switch (origin.streamName()) {
                case CLIENT_STATUS -> chain(slot);
                case JOB_STATS -> jobs[slot] = KnownJob.of(line(slot), () -> (JobStatsRow) row(slot));
                default -> row(slot);
            }
        });
    }

    private void chain(int slot) {
        String key = lines.key(slot);
        int slash = key.lastIndexOf('/');
        byStart.add(key.substring(0, slash), slot);
        byEnd.add(key.substring(slash), slot);
    }

    private DeferredRows(DeferredRows all, BitSet current) {
        this.origin = all.origin;
        this.lines = all.lines;
        this.current = current;
        this.parsed = all.parsed;
        this.byStart = all.byStart;
        this.byEnd = all.byEnd;
        this.jobs = all.jobs;
    }

    /** Leaves out the slots that later records have replaced. It shares what has been parsed and indexed. */
    DeferredRows without(BitSet replaced) {
        BitSet rest = (BitSet) current.clone();
        rest.andNot(replaced);
        return new DeferredRows(this, rest);
    }

    Header origin() {
        return origin;
    }

    IntStream slots() {
        return current.stream();
    }

    RecordLine line(int slot) {
        return lines.line(slot);
    }

    KnownJob job(int slot) {
        return requireNonNull(jobs[slot]);
    }

    Stream<Instant> times() {
        return slots().mapToObj(slot -> requireNonNull(line(slot).time()));
    }

    Row row(int slot) {
        Row row = parsed.get(slot);
        if (row == null) {
            row = requireNonNull(
                    RecordCodec.read(lines.json(slot)).map(OutputRecord::row).orElse(null));
            parsed.set(slot, row);
        }
        return row;
    }

    /** The rows whose identity is these values and one more. */
    Stream<Row> beginningWith(List<String> values) {
        return rows(byStart.slots(RecordCodec.key(origin.cluster(), values)));
    }

    /** The rows whose identity ends with this value. */
    Stream<Row> endingWith(String value) {
        return rows(byEnd.slots(RecordCodec.key("", List.of(value))));
    }

    /** At least all values with which an identity ends. */
    Stream<String> ends() {
        return byEnd.names().stream().map(end -> RecordCodec.identity(end).get(0));
    }

    private Stream<Row> rows(IntStream slots) {
        return slots.filter(current::get).mapToObj(this::row);
    }

    /** Lists of slots by name, linked through one array. */
    private static final class Chains {
        /** The last slot of each name, in an array so that it changes in place. */
        private final Map<String, int[]> last = new HashMap<>();

        private final int[] previous;

        Chains(int slots) {
            previous = new int[slots];
        }

        void add(String name, int slot) {
            int[] end = last.computeIfAbsent(name, unused -> new int[] {-1});
            previous[slot] = end[0];
            end[0] = slot;
        }

        Set<String> names() {
            return last.keySet();
        }

        IntStream slots(String name) {
            int[] end = last.get(name);
            return IntStream.iterate(end == null ? -1 : end[0], slot -> slot >= 0, slot -> previous[slot]);
        }
    }
}
