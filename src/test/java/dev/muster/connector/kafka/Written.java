package dev.muster.connector.kafka;

import dev.muster.log.OutputRecord;
import dev.muster.log.RecordCodec;
import dev.muster.log.read.Cluster;
import dev.muster.log.read.OutputReader;
import dev.muster.log.row.Row;
import dev.muster.log.row.SourcesRow;
import dev.muster.log.row.StreamName;
import dev.muster.testing.KafkaBroker;
import dev.muster.view.Given;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** What a job has committed to the topics of one prefix. */
record Written(KafkaBroker broker, String prefix) {

    /** The records of a stream, without its tombstones. */
    List<OutputRecord> records(StreamName stream) {
        return broker.read(prefix + "." + stream).stream()
                .filter(message -> message.value() != null)
                .map(Written::parse)
                .toList();
    }

    /** Each key's rows in the order they were written. */
    Map<String, List<Row>> versions(StreamName stream) {
        return records(stream).stream()
                .collect(Collectors.groupingBy(
                        record -> record.header().key(), Collectors.mapping(OutputRecord::row, Collectors.toList())));
    }

    Map<String, Row> current(StreamName stream) {
        Map<String, Row> rows = new HashMap<>();
        broker.read(prefix + "." + stream)
                .forEach(message -> rows.compute(
                        message.key(),
                        (key, old) ->
                                message.value() == null ? null : parse(message).row()));
        return rows;
    }

    /** The first cluster as Muster's own readers see it. */
    Cluster read() throws IOException {
        try (OutputReader reader =
                OutputReader.open(Given.reading(broker.url(prefix)), OutputReader.STATE, Duration.ofHours(1))) {
            return reader.read().clusters().get(0);
        }
    }

    /** Whether the job vouches for everything up to this time. */
    boolean isCompleteTo(Instant time) {
        return current(StreamName.SOURCES).values().stream()
                .anyMatch(row -> row instanceof SourcesRow sources
                        && sources.asOf() != null
                        && !sources.asOf().isBefore(time));
    }

    private static OutputRecord parse(ConsumerRecord<String, String> message) {
        return RecordCodec.read(message.value().getBytes(StandardCharsets.UTF_8))
                .orElseThrow();
    }
}
