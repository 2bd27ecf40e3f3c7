package dev.muster.log;

import dev.muster.log.row.StreamName;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * An output record on its way to a sink.
 *
 * <p>A {@code sources} record tells readers that the other streams are complete up to its {@code asOf}, so a sink must
 * not show it before those records. They have all reached the sink once its watermark is at or past {@code asOf}.
 *
 * @param json the whole record in UTF-8 without a newline, also for a removal; nobody changes it
 * @param asOf that time, in a {@code sources} record that has one, and the clock time of a journal's line;
 *     otherwise null
 * @param repeat whether it repeats the row's last record, with the same {@code seq}. A restored job repeats every
 *     current row, and a sink drops the repeats unless its output has lost the stream
 * @param header the value of the {@code muster-topics} header of its Kafka message, if it has one
 */
@SuppressWarnings("ArrayRecordComponent") // Every sink wants bytes, and a copy of each record would be its main cost.
public record SerializedRecord(
        StreamName streamName,
        String key,
        long seq,
        boolean deleted,
        byte[] json,
        @Nullable Long asOf,
        boolean repeat,
        @Nullable String header) {
    public static SerializedRecord of(StreamName streamName, String key, long seq, boolean deleted, byte[] json) {
        return new SerializedRecord(streamName, key, seq, deleted, json, null, false, null);
    }

    /** The partitioner: the index of the sink subtask that writes this key. */
    public static int writerOf(String key, int writers) {
        return Math.floorMod(key.hashCode(), writers);
    }

    /** Whether it is a repeat without a body, which only marks its key as still known. */
    public boolean keyOnly() {
        return repeat && json.length == 0;
    }

    public String text() {
        return new String(json, StandardCharsets.UTF_8);
    }

    public SerializedRecord withAsOf(@Nullable Long time) {
        return new SerializedRecord(streamName, key, seq, deleted, json, time, repeat, header);
    }

    /** The same record under another {@code seq}. One without a body stays so. */
    public SerializedRecord withSeq(long other) {
        RecordLine line = RecordLine.of(json);
        byte[] renumbered = line == null ? json : line.withSeq(other);
        return new SerializedRecord(streamName, key, other, deleted, renumbered, asOf, repeat, header);
    }

    public SerializedRecord asRepeat() {
        return new SerializedRecord(streamName, key, seq, deleted, json, asOf, true, header);
    }

    public SerializedRecord withHeader(String value) {
        return new SerializedRecord(streamName, key, seq, deleted, json, asOf, repeat, value);
    }
}
