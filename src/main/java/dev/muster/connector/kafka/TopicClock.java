package dev.muster.connector.kafka;

import static java.util.Objects.requireNonNullElse;

import dev.muster.input.FutureTime;
import dev.muster.state.source.KafkaPartitionProgress;
import dev.muster.state.source.KafkaProgress;
import dev.muster.state.source.KafkaProgressBuilder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The clock times and the watermark of one subtask's partitions of a topic.
 *
 * <p>A partition's clock moves with the timestamps of its messages. So that time passes on a quiet topic too, it also
 * moves to the time at which an end offset was looked up, once the reader has reached that offset. The watermark lies
 * just below the slowest partition's clock.
 */
final class TopicClock {
    /** Clock times start at 0. */
    static final long NO_WATERMARK = -1;

    /** How far a sender's clock may be from Muster's. */
    static final long MAX_SKEW_MILLIS = FutureTime.TOLERATED_SKEW.toMillis();

    /**
     * Live time moves in steps that are the same for all subtasks. Otherwise, of two late messages in different
     * partitions, the one that was sent first could get the later clock time.
     */
    static final long STEP_MILLIS = 200;

    /** How far apart the subtasks' live partitions can be at a checkpoint. */
    private static final long MAX_SPREAD_MILLIS = 5 * STEP_MILLIS;

    private final Map<Integer, Partition> partitions = new TreeMap<>();
    private final PartitionAssignment assignment;
    private long watermark = NO_WATERMARK;
    private long gaps;
    private long lostUntil;
    private @Nullable String topicId;

    /** Whether all partitions have once been read to their end, in this run or an earlier one. */
    private boolean wasLive;

    /** When end offsets last named all partitions; 0 until they have. Until then an unseen one may be the slowest. */
    private long lookedUp;

    TopicClock(PartitionAssignment assignment) {
        this.assignment = assignment;
    }

    /** The start of the step that holds a time. */
    static long step(long time) {
        return time - Math.floorMod(time, STEP_MILLIS);
    }

    /** Takes what all subtasks stored, of which there may have been more or fewer. */
    void restore(List<KafkaProgress> all) {
        watermark = all.stream().mapToLong(KafkaProgress::watermark).min().orElse(NO_WATERMARK);
        gaps = assignment.has(0) ? all.stream().mapToLong(KafkaProgress::gaps).sum() : 0;
        wasLive = !all.isEmpty() && all.stream().allMatch(TopicClock::wasLive);
        long latest = all.stream()
                .flatMap(progress -> progress.partitions().stream())
                .mapToLong(KafkaPartitionProgress::confirmed)
                .max()
                .orElse(0);
        for (KafkaProgress progress : all) {
            topicId = topicId == null ? progress.topicId() : topicId;
            for (KafkaPartitionProgress stored : progress.partitions()) {
                if (assignment.has(stored.partition())) {
                    Partition partition = partition(stored.partition());
                    partition.position = stored.position();
                    partition.unchecked = stored.position();
                    boolean level = stored.confirmed() > 0 && latest - stored.confirmed() <= MAX_SPREAD_MILLIS;
                    partition.clock = Math.max(stored.clock(), level ? latest : 0);
                    partition.newest = stored.newest();
                    partition.restoredFrom = progress.topicId();
                }
            }
        }
    }

    /** Release 0.2.0 stored no flag, but its partitions tell. A subtask without a watermark may not know all of them. */
    private static boolean wasLive(KafkaProgress stored) {
        return stored.wasLive()
                || (stored.watermark() > NO_WATERMARK
                        && stored.partitions().stream().allMatch(partition -> partition.confirmed() > 0));
    }

    KafkaProgress progress() {
        return KafkaProgressBuilder.builder()
                .partitions(snapshot())
                .watermark(watermark)
                .gaps(gaps)
                .topicId(topicId)
                .wasLive(wasLive)
                .build();
    }

    List<KafkaPartitionProgress> snapshot() {
        List<KafkaPartitionProgress> stored = new ArrayList<>();
        partitions.forEach((id, partition) -> stored.add(new KafkaPartitionProgress(
                id, partition.position, partition.clock, partition.newest, partition.confirmed)));
        return stored;
    }

    /**
     * Once a partition or the topic has been read to its end, a message counts from the step in which it was written, or
     * later. Otherwise a sender whose clock is behind would lengthen an outage by that much.
     */
    void arrive(int id, long written) {
        Partition partition = partition(id);
        if (wasLive || partition.confirmed > 0) {
            partition.clock = Math.max(partition.clock, step(written));
        }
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
            // Every subtask sees it, and one counts it.
            gaps += assignment.has(0) ? 1 : 0;
            loseUntil(0);
            lookedUp = 0;
        }
        // At a checkpoint, some subtasks may have turned to the new topic and others not.
        partitions
                .values()
                .removeIf(partition -> partition.restoredFrom == null ? recreated : !id.equals(partition.restoredFrom));
        return recreated;
    }

    void apply(EndOffsets endOffsets) {
        if (topicId != null && !topicId.equals(endOffsets.topicId())) {
            // The positions say nothing about that topic. Time stands still until the reader has turned to it.
            return;
        }
        lookedUp = endOffsets.time();
        endOffsets.partitions().forEach((id, range) -> {
            Partition partition = partition(id);
            if (partition.position == range.position()) {
                partition.position = range.next();
            }
            partition.unchecked = null;
            Long lost = range.lostUntil();
            if (lost != null) {
                gaps++;
                loseUntil(lost);
            }
            partition.expect(new End(range.end(), endOffsets.time()));
        });
    }

    /** Moves time as far as the messages and lookups so far allow. */
    void advance() {
        if (lookedUp > 0) {
            partitions.values().forEach(Partition::passEnds);
            long slowest = partitions.values().stream()
                    .mapToLong(partition -> partition.clock)
                    .min()
                    .orElse(lookedUp);
            watermark = Math.max(watermark, slowest - 1);
            wasLive |= confirmed() > 0;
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
                .orElse(lookedUp);
    }

    long gaps() {
        return gaps;
    }

    /** The time from which a resend makes good what this run has missed; 0 if that is nothing. */
    long lostUntil() {
        return lostUntil;
    }

    /** A loss is later than all that was read before it, whatever the sender's timestamps say. */
    private void loseUntil(long time) {
        lostUntil = Math.max(lostUntil, Math.max(time, watermark + 2));
    }

    /** The offsets that the next lookup is to find in Kafka. */
    Map<Integer, Long> positions() {
        Map<Integer, Long> positions = new HashMap<>();
        partitions.forEach(
                (id, partition) -> positions.put(id, requireNonNullElse(partition.unchecked, partition.position)));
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

        private @Nullable String restoredFrom;

        /**
         * Where this run began to read, until a lookup has checked it. A reader skips deleted messages silently, so its
         * later positions would hide the loss.
         */
        private @Nullable Long unchecked = 0L;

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
