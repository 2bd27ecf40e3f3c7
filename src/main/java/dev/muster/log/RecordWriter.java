package dev.muster.log;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.SerializerProvider;
import dev.muster.log.row.Row;
import dev.muster.log.row.StreamName;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * Writes one cluster's records. It reuses a buffer, so it serves one thread.
 *
 * <p>A row is serialized before its header, so that a row that has not changed can be dropped without using up a
 * {@code seq}.
 */
public final class RecordWriter {
    private final String cluster;
    private final int clusterLength;
    private final String afterSeq;
    private final String afterTime;

    private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    private final SerializerProvider serializers = Json.MAPPER.getSerializerProviderInstance();
    private final JsonGenerator generator;

    public RecordWriter(String cluster, long epoch) {
        this.cluster = cluster;
        this.clusterLength = RecordCodec.key(cluster, List.of()).length();
        this.afterSeq = ",\"epoch\":" + epoch + ",\"time\":\"";
        this.afterTime = "\",\"cluster\":" + new String(Json.bytes(cluster), StandardCharsets.ISO_8859_1) + ",";
        try {
            this.generator = Json.MAPPER.createGenerator(buffer).setRootValueSeparator(null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private byte[] render(Object value) {
        try {
            buffer.reset();
            serializers.defaultSerializeValue(value, generator);
            generator.flush();
            return buffer.toByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The fields of a {@link Header} and a comma, one char per UTF-8 byte. A percent-encoded key needs no escapes. */
    private String header(StreamName streamName, String key, long seq, long clock) {
        return "{\"stream\":\"" + streamName + "\",\"key\":\"" + key + "\",\"seq\":" + seq + afterSeq
                + Json.time(Instant.ofEpochMilli(clock)) + afterTime;
    }

    /** Starts a record of the row with these values in its stream's identifying fields. */
    public Draft draft(StreamName streamName, List<?> identity) {
        return new Draft(streamName, identity);
    }

    /** Writes a row without checking whether it has changed. */
    public SerializedRecord write(Row row, long seq, long clock) {
        return draft(row.streamName(), row.identity()).withRow(row).publish(seq, clock);
    }

    /** A record that has no header yet. */
    public final class Draft {
        private final StreamName streamName;
        private final List<?> identity;
        private final String key;
        private byte[] body = {};
        private boolean deleted;

        private Draft(StreamName streamName, List<?> identity) {
            this.streamName = streamName;
            this.identity = identity;
            this.key = RecordCodec.key(cluster, identity);
        }

        /** Identifies the row within its cluster. Savepoints hold these ids, so the formula must not change. */
        public long rowId() {
            return checksum(key.getBytes(StandardCharsets.ISO_8859_1), clusterLength)
                    ^ streamName.toString().hashCode();
        }

        public Draft withRow(Object row) {
            body = render(row);
            return this;
        }

        public Draft asRemoval() {
            deleted = true;
            Map<String, Object> fields = new HashMap<>(streamName.identifying(identity));
            fields.put("deleted", true);
            body = render(fields);
            return this;
        }

        /** Equal for equal rows. Savepoints hold digests, so a change of the formula writes every row again. */
        public long digest() {
            return checksum(body, 0);
        }

        /** A {@linkplain SerializedRecord#repeat repeat} without a body, which marks the key as still known. */
        public SerializedRecord keyOnly(long seq) {
            return SerializedRecord.of(streamName, key, seq, false, body).asRepeat();
        }

        public SerializedRecord publish(long seq, long clock) {
            byte[] header = header(streamName, key, seq, clock).getBytes(StandardCharsets.ISO_8859_1);
            // The body goes on where the header ends, without its opening brace.
            byte[] json = Arrays.copyOf(header, header.length + body.length - 1);
            System.arraycopy(body, 1, json, header.length, body.length - 1);
            return SerializedRecord.of(streamName, key, seq, deleted, json);
        }
    }

    /** A 64-bit hash from CRC-32 and CRC-32C: their polynomials are unrelated, and both run in hardware. */
    private static long checksum(byte[] bytes, int from) {
        CRC32 crc = new CRC32();
        crc.update(bytes, from, bytes.length - from);
        CRC32C castagnoli = new CRC32C();
        castagnoli.update(bytes, from, bytes.length - from);
        return crc.getValue() << Integer.SIZE | castagnoli.getValue();
    }
}
