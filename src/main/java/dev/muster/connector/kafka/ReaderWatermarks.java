package dev.muster.connector.kafka;

import dev.muster.input.update.ReaderWatermark;
import java.util.HashMap;
import java.util.Map;

/**
 * Combines the watermarks of all readers of all topics into the one up to which their updates can be put in order.
 *
 * <p>A failing topic is left out while another one works, so that a missing topic does not silence the rest. Within a
 * topic no reader is left out, since its partitions may hold a part of any job's updates.
 */
public final class ReaderWatermarks {
    private final Map<String, Map<Integer, ReaderWatermark>> topics = new HashMap<>();

    /** Takes a reader's watermark, and gives the combined one. That falls when a failing topic recovers. */
    public long update(ReaderWatermark heard) {
        topics.computeIfAbsent(heard.topic(), unused -> new HashMap<>()).put(heard.reader(), heard);
        if (topics.values().stream().mapToInt(Map::size).sum() < heard.topics() * heard.readers()) {
            return TopicClock.NO_WATERMARK;
        }
        boolean allFail = topics.values().stream().allMatch(ReaderWatermarks::fails);
        return topics.values().stream()
                .filter(readers -> allFail || !fails(readers))
                .flatMap(readers -> readers.values().stream())
                .mapToLong(ReaderWatermark::watermark)
                .min()
                .orElseThrow();
    }

    /** Forgets a topic's readers, which start again from a checkpoint. */
    void reset(String topic) {
        topics.remove(topic);
    }

    private static boolean fails(Map<Integer, ReaderWatermark> readers) {
        return readers.values().stream().anyMatch(ReaderWatermark::failing);
    }
}
