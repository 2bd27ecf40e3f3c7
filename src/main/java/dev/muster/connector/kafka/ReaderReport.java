package dev.muster.connector.kafka;

import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * What one subtask knows of its partitions of a topic.
 *
 * @param confirmed the wall-clock time by which everything written to them has been read
 * @param backlog how many offsets lay ahead at the last lookup
 * @param openTransaction a partition in which the reader waits for a transaction to end
 * @param lostUntil the time from which a resend makes good what it has missed in this run; 0 if that is nothing
 * @param contact when the brokers last answered; 0 if they never have
 * @param problem why they do not
 * @param lastUpdate the newest clock time of an update of a job, task or node
 * @param aliveAt up to when those updates show that their sender was alive: one that it sends late says little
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
        long lastUpdate,
        long aliveAt,
        long lastArrival,
        @Nullable Heartbeat heartbeat) {

    /**
     * What the sender's heartbeats have declared so far.
     *
     * @param time up to which its data is complete; 0 if it has only ever declared a resend
     * @param clock the clock time of the heartbeat that said so
     * @param resentAt when it last declared that it had sent everything again; 0 if it has not
     */
    record Heartbeat(long time, long clock, long readAt, long resentAt) {

        /** What this one and an earlier one declare together. One whose time has not advanced is no sign of life. */
        Heartbeat after(@Nullable Heartbeat earlier) {
            if (earlier == null) {
                return this;
            }
            if (time <= earlier.time && resentAt <= earlier.resentAt) {
                return earlier;
            }
            Heartbeat later = time > earlier.time ? this : earlier;
            return new Heartbeat(
                    later.time, later.clock, Math.max(readAt, earlier.readAt), Math.max(resentAt, earlier.resentAt));
        }
    }
}
