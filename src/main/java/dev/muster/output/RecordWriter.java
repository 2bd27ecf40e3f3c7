package dev.muster.output;

import static java.util.Objects.requireNonNull;

import dev.muster.output.row.Row;
import dev.muster.output.row.StreamName;
import java.nio.charset.StandardCharsets;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * Writes one cluster's records. It reuses its buffers, so it serves one thread.
 *
 * <p>A record is drafted first and gets its header later, so that one that says nothing new can be dropped unnumbered.
 */
public final class RecordWriter {
    private static final byte[] SEQ = ascii("\",\"seq\":");

    private final String cluster;
    private final int clusterLength;
    private final byte[] epochField;
    private final byte[] clusterField;
    private final Map<StreamName, byte[]> openings = new EnumMap<>(StreamName.class);
    private final JsonBuffer body = new JsonBuffer();
    private final JsonBuffer header = new JsonBuffer();
    private final CRC32 crc = new CRC32();
    private final CRC32C castagnoli = new CRC32C();

    public RecordWriter(String cluster, long epoch) {
        this.cluster = cluster;
        this.clusterLength = RecordCodec.key(cluster, List.of()).length();
        this.epochField = ascii(",\"epoch\":" + epoch + ",\"time\":");
        this.clusterField = (",\"cluster\":" + Json.write(cluster) + ",").getBytes(StandardCharsets.UTF_8);
        for (StreamName streamName : StreamName.values()) {
            openings.put(streamName, ascii("{\"stream\":\"" + streamName + "\",\"key\":\""));
        }
    }

    /** Starts a record of the row with these values in its stream's identifying fields. */
    public Draft draft(StreamName streamName, List<?> identity) {
        return new Draft(streamName, identity);
    }

    /** A record of a row, whatever was written for it before. */
    public SerializedRecord write(Row row, long seq, long clock) {
        return draft(row.streamName(), row.identity()).stating(row).publish(seq, clock);
    }

    /** A record in the making. Only the one that was given its body last can be digested and published. */
    public final class Draft {
        private final StreamName streamName;
        private final List<?> identity;
        private final String key;
        private final byte[] keyBytes;
        private boolean deleted;

        private Draft(StreamName streamName, List<?> identity) {
            this.streamName = streamName;
            this.identity = identity;
            this.key = RecordCodec.key(cluster, identity);
            this.keyBytes = key.getBytes(StandardCharsets.ISO_8859_1);
        }

        /** Tells the row from the others of its cluster. It is stored, so it never changes. */
        public long rowId() {
            return checksum(keyBytes, clusterLength, keyBytes.length)
                    ^ streamName.toString().hashCode();
        }

        public Draft stating(Row row) {
            return withBody(row);
        }

        public Draft removing() {
            deleted = true;
            Map<String, Object> fields = new HashMap<>(streamName.identifying(identity));
            fields.put("deleted", true);
            return withBody(fields);
        }

        private Draft withBody(Object value) {
            body.clear();
            body.value(value);
            return this;
        }

        public long digest() {
            return checksum(body.array(), 0, body.size());
        }

        public SerializedRecord publish(long seq, long clock) {
            header.clear();
            header.raw(requireNonNull(openings.get(streamName)));
            header.raw(keyBytes);
            header.raw(SEQ);
            header.number(seq);
            header.raw(epochField);
            header.time(Math.floorDiv(clock, 1000), Math.floorMod(clock, 1000) * 1_000_000);
            header.raw(clusterField);
            // The body's opening brace is left out.
            byte[] json = new byte[header.size() + body.size() - 1];
            System.arraycopy(header.array(), 0, json, 0, header.size());
            System.arraycopy(body.array(), 1, json, header.size(), body.size() - 1);
            return new SerializedRecord(streamName, key, seq, deleted, json, null);
        }
    }

    /** Two checksums with unrelated polynomials make one of 64 bits, and processors compute both in hardware. */
    private long checksum(byte[] bytes, int from, int to) {
        crc.reset();
        crc.update(bytes, from, to - from);
        castagnoli.reset();
        castagnoli.update(bytes, from, to - from);
        return crc.getValue() << Integer.SIZE | castagnoli.getValue();
    }

    private static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }
}
