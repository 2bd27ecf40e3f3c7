package dev.muster.connector.kafka;

import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * What one subtask knows of its partitions of a topic.
 *
 * @param confirmed the wall-clock time by which everything written to them has been read
 * @param backlog how many offsets lay ahead at the last lookup
 * @param openTransaction a partition in which the reader waits for a transaction to end
 * @param lostUntil the time by which the messages that it has missed were written; 0 if it has missed none in this run
 * @param contact when the brokers last answered; 0 if they never have
 * @param problem why they do not
 * @param lastMessage the newest clock time of a message
 * @param lastArrival when the newest message that was not rejected reached Kafka
 * @param heartbeat the newest that was read since the last report
 */
@RecordBuilder
record ReaderReport(
        int subtask,
        int subtasks,
        long confirmed,
        long backlog,
        @Nullable Integer openTransaction,
        long gaps,
        long lostUntil,
        long contact,
        @Nullable String problem,
        long lastMessage,
        long lastArrival,
        @Nullable Heartbeat heartbeat) {

    /**
     * @param time up to which the sender declares its data complete
     * @param clock its clock time
     * @param resentAt when the sender last declared that it had sent everything again; 0 if it has not
     */
    record Heartbeat(long time, long clock, long readAt, long resentAt) {

        /** What this one and an earlier one declare together. */
        Heartbeat after(@Nullable Heartbeat earlier) {
            if (earlier == null) {
                return this;
            }
            return time <= earlier.time && resentAt <= earlier.resentAt
                    ? earlier
                    : new Heartbeat(
                            Math.max(time, earlier.time),
                            Math.max(clock, earlier.clock),
                            Math.max(readAt, earlier.readAt),
                            Math.max(resentAt, earlier.resentAt));
        }
    }
}
