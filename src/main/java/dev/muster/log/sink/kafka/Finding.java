package dev.muster.log.sink.kafka;

import dev.muster.log.OutputRecord;
import dev.muster.log.SerializedRecord;
import dev.muster.log.row.StreamName;
import org.jspecify.annotations.Nullable;

/**
 * What a topic holds of one key.
 *
 * @param newest the message with the highest {@code seq}. One that Muster did not write has 0
 * @param overwritten whether a message with a lower {@code seq} comes after it
 * @param firing the last message, if it is that of a firing episode
 */
record Finding(
        SerializedRecord newest,
        boolean overwritten,
        @Nullable OutputRecord firing) {

    /** Identifies a row. */
    record RowKey(StreamName streamName, String key) {
        static RowKey of(SerializedRecord record) {
            return new RowKey(record.streamName(), record.key());
        }
    }

    /** Adds the key's next message. */
    Finding then(Finding next) {
        return next.newest.seq() >= newest.seq() ? next : new Finding(newest, true, next.firing);
    }

    /** Whether every reader takes the row for removed. */
    boolean removed() {
        return newest.deleted() && !overwritten;
    }
}
