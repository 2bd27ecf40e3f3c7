package dev.muster.connector.kafka;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Counts the bytes that one reader has read past the {@link ReaderWatermarks combined watermark}, and picks the
 * partitions to pause. The job holds those updates in memory until the slowest partition has caught up with them.
 *
 * <p>Flink's watermark alignment limits the lead in time, which allows any amount of a dense backlog and crawls through
 * a sparse one. The slowest partition has nothing past the watermark, so it is never left paused.
 */
final class ReadAhead {
    /** Enough to keep a reader busy between two answers of the {@link AlignmentCoordinator}. */
    static final long BUDGET_BYTES = 8 << 20;

    /** What an update takes in memory, however short its line is. */
    private static final int OVERHEAD_BYTES = 256;

    private record Message(long clock, int bytes) {}

    private static final class Partition {
        private final Deque<Message> messages = new ArrayDeque<>();
        private long bytes;
    }

    private final Map<Integer, Partition> partitions = new HashMap<>();
    private long bytes;
    private long watermark = TopicClock.NO_WATERMARK;

    /** Notes a message at its clock time, and returns whether its partition is to be paused. */
    boolean add(int id, long clock, int size) {
        Partition partition = partitions.computeIfAbsent(id, unused -> new Partition());
        if (clock - 1 > watermark) {
            Message message = new Message(clock, size + OVERHEAD_BYTES);
            partition.messages.add(message);
            partition.bytes += message.bytes();
            bytes += message.bytes();
        }
        return isTooFarAhead(partition);
    }

    void advance(long combined) {
        watermark = combined;
        for (Partition partition : partitions.values()) {
            while (!partition.messages.isEmpty() && partition.messages.element().clock() - 1 <= watermark) {
                int released = partition.messages.remove().bytes();
                partition.bytes -= released;
                bytes -= released;
            }
        }
    }

    Set<Integer> toPause() {
        return partitions.entrySet().stream()
                .filter(partition -> isTooFarAhead(partition.getValue()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    /** One partition may take the whole budget, and the others still get their share, so twice the budget is the bound. */
    private boolean isTooFarAhead(Partition partition) {
        return bytes > BUDGET_BYTES && partition.bytes > BUDGET_BYTES / partitions.size();
    }
}
