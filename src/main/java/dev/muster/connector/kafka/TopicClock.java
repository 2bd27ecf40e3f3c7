package dev.muster.connector.kafka;

import dev.muster.state.KafkaPartitionProgress;
import dev.muster.state.KafkaProgress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The clock times and the watermark of one topic.
 *
 * <p>A partition's clock moves with the timestamps of its messages. So that time passes on a quiet topic too, it also
 * moves to the time at which an end offset was looked up, once the reader has reached that offset. The watermark lies
 * just below the slowest partition's clock.
 */
final class TopicClock {
    /** Clock times start at 0. */
    static final long NO_WATERMARK = -1;

    /** How far a sender's clock may be from Muster's. */
    static final long MAX_SKEW_MILLIS = Duration.ofMinutes(5).toMillis();

    private final Map<Integer, Partition> partitions = new TreeMap<>();
    private long watermark = NO_WATERMARK;
    private long gaps;
    private @Nullable String topicId;

    /** False until end offsets have named all partitions. Until then an unseen partition may be the slowest. */
    private boolean partitionsKnown;

    void restore(KafkaProgress progress) {
        watermark = progress.watermark();
        gaps = progress.gaps();
        topicId = progress.topicId();
        for (KafkaPartitionProgress stored : progress.partitions()) {
            Partition partition = partition(stored.partition());
            partition.position = stored.position();
            partition.clock = stored.clock();
            partition.newest = stored.newest();
        }
    }

    List<KafkaPartitionProgress> snapshot() {
        List<KafkaPartitionProgress> stored = new ArrayList<>();
        partitions.forEach((id, partition) ->
                stored.add(new KafkaPartitionProgress(id, partition.position, partition.clock, partition.newest)));
        return stored;
    }

    /**
     * Notes a message and returns its clock time.
     *
     * @param time null if the message says nothing of the time
     */
    long read(int id, long offset, @Nullable Long time, long now) {
        Partition partition = partition(id);
        partition.position = offset + 1;
        if (time != null) {
            partition.clock = Math.max(partition.clock, Math.min(time, now));
            partition.newest = Math.max(partition.newest, time);
        }
        return partition.clock;
    }

    /**
     * The time to give a message whose own is in the future. That is the newest timestamp before it, so that it replaces
     * the earlier updates and the later ones replace it, even if their sender is a little behind the clock.
     *
     * @param fallback for the first message of a backlog, when there is no clock yet
     */
    long substitute(int id, long fallback) {
        Partition partition = partition(id);
        if (partition.newest == 0) {
            return partition.clock == 0 ? fallback : partition.clock;
        }
        return Math.max(partition.newest, partition.clock - MAX_SKEW_MILLIS);
    }

    /** Notes which topic the next messages are from, and returns true if that has replaced the one read so far. */
    boolean follow(String id) {
        boolean recreated = topicId != null && !topicId.equals(id);
        topicId = id;
        if (recreated) {
            gaps++;
            partitions.clear();
            partitionsKnown = false;
        }
        return recreated;
    }

    @Nullable
    String topicId() {
        return topicId;
    }

    void apply(EndOffsets endOffsets) {
        if (topicId != null && !topicId.equals(endOffsets.topicId())) {
            // The positions say nothing about that topic. Time stands still until the reader has turned to it.
            return;
        }
        partitionsKnown = true;
        endOffsets.partitions().forEach((id, extent) -> {
            Partition partition = partition(id);
            if (partition.position == extent.position()) {
                partition.position = extent.next();
            }
            if (extent.lost()) {
                gaps++;
            }
            partition.expect(new End(extent.end(), endOffsets.time()));
        });
    }

    /** Moves time as far as the messages and lookups so far allow. */
    void advance() {
        if (partitionsKnown) {
            partitions.values().forEach(Partition::passEnds);
            long slowest = partitions.values().stream()
                    .mapToLong(partition -> partition.clock)
                    .min()
                    .orElse(0);
            watermark = Math.max(watermark, slowest - 1);
        }
    }

    long watermark() {
        return watermark;
    }

    /** The wall-clock time by which everything written has been read; 0 until that is known of any time. */
    long confirmed() {
        return partitions.values().stream()
                .mapToLong(partition -> partition.confirmed)
                .min()
                .orElse(0);
    }

    long gaps() {
        return gaps;
    }

    Map<Integer, Long> positions() {
        Map<Integer, Long> positions = new HashMap<>();
        partitions.forEach((id, partition) -> positions.put(id, partition.position));
        return positions;
    }

    private Partition partition(int id) {
        return partitions.computeIfAbsent(id, added -> new Partition(watermark + 1));
    }

    private record End(long offset, long time) {}

    private static final class Partition {
        private static final int MAX_ENDS = 256;

        /** Oldest first. On a busy topic the reader never stands at the newest end, but it passes each in turn. */
        private final Deque<End> ends = new ArrayDeque<>();

        private long position;
        private long clock;
        private long newest;
        private long confirmed;

        Partition(long clock) {
            this.clock = clock;
        }

        void expect(End end) {
            // This end is reached no later than an earlier one at the same offset or beyond, so it replaces those.
            while (ends.size() == MAX_ENDS || (!ends.isEmpty() && ends.getLast().offset() >= end.offset())) {
                ends.removeLast();
            }
            ends.addLast(end);
        }

        void passEnds() {
            while (!ends.isEmpty() && ends.getFirst().offset() <= position) {
                confirmed = ends.removeFirst().time();
                clock = Math.max(clock, confirmed);
            }
        }
    }
}
