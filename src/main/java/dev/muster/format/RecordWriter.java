package dev.muster.format;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.muster.model.Published;
import dev.muster.model.Row;
import dev.muster.model.Topic;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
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
    private static final JsonMapper MAPPER = Json.MAPPER
            .rebuild()
            .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
            .addModule(new SimpleModule().addSerializer(Instant.class, new TimeSerializer()))
            .build();

    private static final byte[] SEQ = ascii("\",\"seq\":");

    private final String cluster;
    private final int clusterLength;
    private final byte[] epochField;
    private final byte[] clusterField;
    private final Map<Topic, byte[]> openings = new EnumMap<>(Topic.class);
    private final Buffer body = new Buffer();
    private final Buffer record = new Buffer();
    private final byte[] scratch = new byte[Timestamps.MAX_LENGTH];
    private final Timestamps timestamps = new Timestamps();
    private final CRC32 crc = new CRC32();
    private final CRC32C castagnoli = new CRC32C();
    private final JsonGenerator generator;
    private final SerializerProvider serializers = MAPPER.getSerializerProviderInstance();

    public RecordWriter(String cluster, long epoch) {
        this.cluster = cluster;
        this.clusterLength = RecordCodec.key(cluster, List.of()).length();
        this.epochField = ascii(",\"epoch\":" + epoch + ",\"time\":\"");
        this.clusterField = ("\",\"cluster\":" + Json.write(cluster) + ",").getBytes(StandardCharsets.UTF_8);
        for (Topic topic : Topic.values()) {
            openings.put(topic, ascii("{\"stream\":\"" + topic + "\",\"key\":\""));
        }
        try {
            generator = MAPPER.createGenerator(body).setRootValueSeparator(null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        serializers.setAttribute(TimeSerializer.class, this);
    }

    /** Starts a record of the row with these values in its stream's identifying fields. */
    public Draft draft(Topic topic, List<?> identity) {
        return new Draft(topic, identity);
    }

    /** A record of a row, whatever was written for it before. */
    public Published write(Row row, long seq, long clock) {
        return draft(row.topic(), row.identity()).stating(row).publish(seq, clock);
    }

    /** A record in the making. Only the one that was given its body last can be digested and published. */
    public final class Draft {
        private final Topic topic;
        private final List<?> identity;
        private final String key;
        private final byte[] keyBytes;
        private boolean deleted;

        private Draft(Topic topic, List<?> identity) {
            this.topic = topic;
            this.identity = identity;
            this.key = RecordCodec.key(cluster, identity);
            this.keyBytes = key.getBytes(StandardCharsets.ISO_8859_1);
        }

        /** Tells the row from the others of its cluster. It is stored, so it never changes. */
        public long rowId() {
            return checksum(keyBytes, clusterLength, keyBytes.length)
                    ^ topic.toString().hashCode();
        }

        public Draft stating(Row row) {
            return withBody(row);
        }

        public Draft removing() {
            deleted = true;
            Map<String, Object> fields = new HashMap<>(topic.identifying(identity));
            fields.put("deleted", true);
            return withBody(fields);
        }

        private Draft withBody(Object value) {
            body.reset();
            try {
                serializers
                        .findTypedValueSerializer(value.getClass(), true, null)
                        .serialize(value, generator, serializers);
                generator.flush();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return this;
        }

        public long digest() {
            return checksum(body.bytes, 0, body.size);
        }

        public Published publish(long seq, long clock) {
            record.reset();
            record.write(requireNonNull(openings.get(topic)));
            record.write(keyBytes);
            record.write(SEQ);
            record.write(scratch, 0, NumberOutput.outputLong(seq, scratch, 0));
            record.write(epochField);
            record.write(
                    scratch,
                    0,
                    timestamps.write(Math.floorDiv(clock, 1000), Math.floorMod(clock, 1000) * 1_000_000, scratch));
            record.write(clusterField);
            // The body's opening brace is left out.
            byte[] json = Arrays.copyOf(record.bytes, record.size + body.size - 1);
            System.arraycopy(body.bytes, 1, json, record.size, body.size - 1);
            return new Published(topic, key, seq, deleted, json, null);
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

    private static final class TimeSerializer extends JsonSerializer<Instant> {
        @Override
        public void serialize(Instant time, JsonGenerator out, SerializerProvider serializers) throws IOException {
            RecordWriter writer = (RecordWriter) serializers.getAttribute(TimeSerializer.class);
            int length = writer.timestamps.write(time.getEpochSecond(), time.getNano(), writer.scratch);
            out.writeRawUTF8String(writer.scratch, 0, length);
        }
    }

    /** A {@link ByteArrayOutputStream} without its locks and its copies. */
    private static final class Buffer extends OutputStream {
        private byte[] bytes = new byte[1024];
        private int size;

        void reset() {
            size = 0;
        }

        @Override
        public void write(int one) {
            write(new byte[] {(byte) one});
        }

        @Override
        public void write(byte[] more) {
            write(more, 0, more.length);
        }

        @Override
        public void write(byte[] more, int from, int length) {
            if (size + length > bytes.length) {
                bytes = Arrays.copyOf(bytes, 2 * (size + length));
            }
            System.arraycopy(more, from, bytes, size, length);
            size += length;
        }
    }
}
