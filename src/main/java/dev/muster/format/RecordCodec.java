package dev.muster.format;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.model.Header;
import dev.muster.model.OutputRecord;
import dev.muster.model.Row;
import dev.muster.model.Topic;
import dev.muster.state.Labels;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Writes and reads output records. A record is a header and a body in one JSON object. */
public final class RecordCodec {
    private RecordCodec() {}

    /** The cluster and the identifying values, percent-encoded and joined by slashes. */
    public static String key(String cluster, List<?> identity) {
        StringBuilder key = new StringBuilder(percentEncode(cluster));
        for (Object value : identity) {
            if (value != null) {
                key.append('/').append(percentEncode(value.toString()));
            }
        }
        return key.toString();
    }

    private static String percentEncode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    public static String body(Row row) {
        return Json.write(row);
    }

    /** The body of the record that removes a row. */
    public static String removal(Topic topic, List<?> identity) {
        ObjectNode body = Json.MAPPER.createObjectNode();
        List<String> names = topic.identifyingFields();
        for (int i = 0; i < names.size(); i++) {
            if (identity.get(i) != null) {
                body.putPOJO(names.get(i), identity.get(i));
            }
        }
        return Json.write(body.put("deleted", true));
    }

    /** Joins a header and a body. They are written apart so that an unchanged body can be recognized. */
    public static String write(Header header, String body) {
        String head = Json.write(new WireHeader(
                header.topic(), header.key(), header.seq(), header.epoch(), header.time(), header.cluster()));
        return head.substring(0, head.length() - 1) + "," + body.substring(1);
    }

    /**
     * Reads a record, or gives nothing if it belongs to a stream that this version does not know. Unknown fields are
     * ignored and unknown enum values read as null, also in fields that are never null otherwise.
     *
     * @throws BadInput if it is not a record
     */
    public static Optional<OutputRecord> read(byte[] line) {
        Fields record = Fields.of(Json.parse(line));
        return Labels.parse(Topic.class, record.get("stream").text()).map(topic -> {
            Header header = new Header(
                    topic,
                    record.get("key").text(),
                    record.get("seq").whole(),
                    record.get("epoch").whole(),
                    record.get("time").time(),
                    record.get("cluster").text());
            return new OutputRecord(header, record.get("deleted").bool(false) ? null : row(topic, record));
        });
    }

    private static Row row(Topic topic, Fields record) {
        try {
            return Json.MAPPER.treeToValue(record.json(), topic.rowType());
        } catch (JsonProcessingException e) {
            throw new BadInput("not a " + topic + " record");
        }
    }

    private record WireHeader(Topic stream, String key, long seq, long epoch, Instant time, String cluster) {}
}
