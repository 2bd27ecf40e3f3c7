package dev.muster.cli;

import static dev.muster.view.Given.END;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.JobStatsRowBuilder;
import dev.muster.log.row.Row;
import dev.muster.log.row.ViolationRow;
import dev.muster.testing.KafkaBroker;
import dev.muster.testing.SharedBroker;
import dev.muster.view.Given;
import dev.muster.view.WrittenOutput;
import dev.muster.view.history.Kind;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class KafkaHistoryIT {
    @SharedBroker
    private static KafkaBroker broker;

    private final String prefix = KafkaBroker.unique("out");

    @Test
    void shouldListWhatTheTopicsHoldAndVouchForNothing() throws Exception {
        for (String stream : List.of("sources", "job-stats", "sla-violations")) {
            broker.createTopic(prefix + "." + stream, 1);
        }
        JobStatsRow job = Given.service("web", 1, 1, 0);
        try (KafkaProducer<String, String> producer = broker.producer()) {
            send(producer, "east", Given.ended(), END);
            send(producer, "west", Given.ended(), END);
            send(producer, "east", job, END.minusSeconds(900));
            send(producer, "west", job, END.minusSeconds(800));
            send(
                    producer,
                    "east",
                    JobStatsRowBuilder.builder(job).specVersion(1).build(),
                    END.minusSeconds(700));
            // Compaction has left only the record of its end, which lies after the period.
            ViolationRow episode = Given.violation("web", END.minusSeconds(600))
                    .state(ViolationRow.State.RESOLVED)
                    .until(END)
                    .resolvedAt(END)
                    .build();
            send(producer, "west", episode, END);
        }

        JsonNode history = Called.command(
                        "history",
                        broker.url(prefix),
                        "--json",
                        "--since",
                        "1h",
                        "--until",
                        END.minusSeconds(60).toString())
                .json();

        assertThat(history.get("events"))
                .extracting(event ->
                        event.get("cluster").asText() + " " + event.get("event").asText())
                .containsExactly("east new-version", "west firing");
        assertThat(history.get("unknown")).hasSize(2).allSatisfy(part -> {
            assertThat(part.get("since")).isEqualTo(history.get("since"));
            assertThat(part.get("until")).isEqualTo(history.get("until"));
            assertThat(part.get("kinds")).hasSize(Kind.values().length);
        });
    }

    private void send(KafkaProducer<String, String> producer, String cluster, Row row, Instant time) throws Exception {
        WrittenOutput output = new WrittenOutput(Path.of(""), cluster, 1);
        producer.send(new ProducerRecord<>(
                        prefix + "." + row.streamName(),
                        output.header(row, time).key(),
                        output.json(row, time)))
                .get();
    }
}
