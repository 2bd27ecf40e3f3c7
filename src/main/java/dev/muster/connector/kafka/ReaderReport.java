package dev.muster.connector.kafka;

import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * What one subtask knows of its partitions of a topic.
 *
 * @param confirmed the wall-clock time by which everything written to them has been read
 * @param contact when the brokers last answered; 0 if they never have
 * @param problem why they do not
 * @param lastMessage the newest clock time of a message
 * @param heartbeat the newest that was read since the last report
 */
@RecordBuilder
record ReaderReport(
        int subtask,
        int subtasks,
        long watermark,
        long confirmed,
        long gaps,
        long contact,
        @Nullable String problem,
        long lastMessage,
        @Nullable Heartbeat heartbeat) {

    /** The time up to which a heartbeat declares the sender's data complete, its clock time, and when it was read. */
    record Heartbeat(long time, long clock, long readAt) {}
}
