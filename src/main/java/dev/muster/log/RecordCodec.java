package dev.muster.log;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.muster.input.BadInput;
import dev.muster.input.Fields;
import dev.muster.input.Wtf8;
import dev.muster.log.row.Row;
import dev.muster.log.row.StreamName;
import dev.muster.state.Labels;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** Builds the keys of output records, and parses records. {@link RecordWriter} writes them. */
public final class RecordCodec {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    /** The characters that need no percent-encoding in a key. */
    private static final boolean[] PLAIN = new boolean[128];

    static {
        for (char c = 0; c < PLAIN.length; c++) {
            PLAIN[c] = Character.isLetterOrDigit(c) || "-._*".indexOf(c) >= 0;
        }
    }

    private RecordCodec() {}

    /** The cluster and the identifying values, percent-encoded and joined by slashes. */
    public static String key(String cluster, List<?> identity) {
        StringBuilder key = new StringBuilder(128);
        percentEncode(cluster, key);
        for (Object value : identity) {
            if (value != null) {
                percentEncode(value.toString(), key.append('/'));
            }
        }
        return key.toString();
    }

    private static void percentEncode(String text, StringBuilder key) {
        int plain = 0;
        while (plain < text.length() && text.charAt(plain) < PLAIN.length && PLAIN[text.charAt(plain)]) {
            plain++;
        }
        if (plain == text.length()) {
            key.append(text);
            return;
        }
        for (byte next : Wtf8.encode(text)) {
            if (next >= 0 && PLAIN[next]) {
                key.append((char) next);
            } else {
                HEX.toHexDigits(key.append('%'), next);
            }
        }
    }

    /** The identifying values in a {@link #key}. */
    public static List<String> identity(String key) {
        List<String> values = new ArrayList<>(3);
        for (int from = key.indexOf('/') + 1, to; from > 0; from = to + 1) {
            to = key.indexOf('/', from);
            values.add(percentDecode(key.substring(from, to < 0 ? key.length() : to)));
        }
        return values;
    }

    private static String percentDecode(String text) {
        if (text.indexOf('%') < 0) {
            return text;
        }
        byte[] bytes = new byte[text.length()];
        int length = 0;
        for (int at = 0; at < text.length(); at += text.charAt(at) == '%' ? 3 : 1) {
            bytes[length++] =
                    (byte) (text.charAt(at) == '%' ? HexFormat.fromHexDigits(text, at + 1, at + 3) : text.charAt(at));
        }
        return Wtf8.decode(bytes, 0, length);
    }

    /**
     * Reads a record, or gives nothing if it belongs to a stream that this version does not know. Unknown fields are
     * ignored and unknown enum values read as null, also in fields that are never null otherwise.
     *
     * @throws BadInput if it is not a record
     */
    public static Optional<OutputRecord> read(byte[] line) {
        OutputRecord bound = RowBinder.bind(line);
        if (bound != null) {
            return Optional.of(bound);
        }
        Fields record = Fields.of(Json.parse(line));
        return Labels.parse(StreamName.class, record.get("stream").text()).map(streamName -> {
            Header header = new Header(
                    streamName,
                    ownText(record.get("key")),
                    record.get("seq").whole(),
                    record.get("epoch").whole(),
                    record.get("time").time(),
                    ownText(record.get("cluster")));
            return new OutputRecord(header, record.get("deleted").bool(false) ? null : row(streamName, record));
        });
    }

    /**
     * Reads a record of one stream, or gives nothing if it belongs to another.
     *
     * @throws BadInput also if its row lacks a field that readers rely on
     */
    public static Optional<OutputRecord> readComplete(byte[] line, StreamName streamName) {
        Optional<OutputRecord> record = read(line).filter(read -> read.header().streamName() == streamName);
        record.map(OutputRecord::row).ifPresent(RowBinder::requireFields);
        return record;
    }

    /** Reads a string of any length. {@link Fields#text} limits it to one name, and a key joins several. */
    private static String ownText(Fields field) {
        if (!field.json().isTextual()) {
            throw field.mustBe("a string");
        }
        return field.json().textValue();
    }

    private static Row row(StreamName streamName, Fields record) {
        try {
            return Json.MAPPER.treeToValue(record.json(), streamName.rowType());
        } catch (JsonProcessingException e) {
            throw new BadInput("not a " + streamName + " record");
        }
    }
}
