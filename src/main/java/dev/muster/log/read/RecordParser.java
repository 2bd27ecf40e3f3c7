package dev.muster.log.read;

import dev.muster.input.BadInput;
import dev.muster.log.OutputRecord;
import dev.muster.log.RecordCodec;
import dev.muster.log.row.StreamName;
import dev.muster.rules.SummaryText;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Parses one stream's records, and remembers the file or Kafka key of each malformed or incomplete one. */
final class RecordParser {
    private final StreamName streamName;

    /** The files or Kafka keys that hold a damaged record. */
    private final Set<String> damaged = new TreeSet<>();

    RecordParser(StreamName streamName) {
        this.streamName = streamName;
    }

    /** The record, or nothing for a blank line, a record of another stream or a damaged one. */
    Optional<OutputRecord> parse(String place, byte[] json) {
        if (json.length < 2 && new String(json, StandardCharsets.UTF_8).isBlank()) {
            return Optional.empty();
        }
        try {
            Optional<OutputRecord> record = RecordCodec.readComplete(json, streamName);
            record.ifPresent(read -> replaced(read.header().key()));
            return record;
        } catch (BadInput e) {
            damaged.add(place);
            return Optional.empty();
        }
    }

    /** Clears the damage of a Kafka key that has a newer message. A file's stays, since the line's key is unknown. */
    void replaced(String key) {
        damaged.remove(key);
    }

    void restart() {
        damaged.clear();
    }

    /** Says where a row may be missing or out of date because its record could not be read. */
    Optional<String> damage() {
        return damaged.isEmpty()
                ? Optional.empty()
                : Optional.of(streamName + " holds records that cannot be read, in " + SummaryText.list(damaged));
    }
}
