package dev.muster.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.log.row.StreamName;
import dev.muster.testing.Output;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The {@link Story} ends in the stored records. docs/operations.md says when those may change. */
class GoldenRecordsTest {
    private static final Path ACTUAL = Path.of("target/golden");
    private static final Set<StreamName> EVERY_RECORD = Set.of(StreamName.SLA_VIOLATIONS, StreamName.JOURNAL);

    @ParameterizedTest
    @EnumSource(StreamName.class)
    @Tag("slow")
    void shouldWriteTheStoredRecords(StreamName streamName) throws IOException {
        List<JsonNode> actual = promised(streamName);
        Files.write(
                Files.createDirectories(ACTUAL).resolve(streamName + ".jsonl"),
                actual.stream().map(JsonNode::toString).toList());

        assertThat(actual).as("the records in %s", ACTUAL).containsExactlyElementsOf(stored(streamName));
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "JOURNAL")
    void shouldStoreEveryFieldAndEveryKindOfRemoval(StreamName streamName) {
        Set<String> expected = new HashSet<>(Schemas.fields(Schemas.RECORDS.part(streamName.toString())));
        if (streamName == StreamName.SOURCES) {
            // Only a live source has the first four, and the story leaves no stream out.
            expected.removeAll(Set.of("problem", "unknownChecks", "incomplete", "quiet", "omitted"));
        } else if (!streamName.history() && streamName != StreamName.RULE_SETTINGS) {
            // Only a restart with fewer overrides removes a row of rule-settings.
            expected.add("deleted");
        }

        assertThat(stored(streamName).stream().flatMap(JsonNode::propertyStream).map(Map.Entry::getKey))
                .containsAll(expected);
    }

    @ParameterizedTest
    @EnumSource(StreamName.class)
    @Tag("slow")
    void shouldRaiseSeqForAKeyAndKeepItAtOrAboveTheClockInMicroseconds(StreamName streamName) {
        Map<String, Long> last = new HashMap<>();
        for (JsonNode record : Story.output().records(streamName.toString())) {
            Instant time = Instant.parse(record.get("time").asText());
            long seq = record.get("seq").longValue();

            assertThat(seq)
                    .isGreaterThan(last.getOrDefault(record.get("key").asText(), 0L))
                    .isGreaterThanOrEqualTo(
                            Duration.between(Instant.EPOCH, time).dividedBy(ChronoUnit.MICROS.getDuration()))
                    .as("exact in JavaScript and jq")
                    .isLessThan(1L << 53);
            last.put(record.get("key").asText(), seq);
        }
        assertThat(last).isNotEmpty();
    }

    @Test
    @Tag("slow")
    void shouldGiveAllRecordsOfARunOneEpoch() {
        assertThat(Story.output().all().stream()
                        .map(record -> record.get("epoch"))
                        .distinct())
                .hasSize(1);
    }

    private static List<JsonNode> stored(StreamName streamName) {
        return Manual.read(Story.FOLDER.resolve(streamName + ".jsonl"))
                .lines()
                .map(Output::json)
                .toList();
    }

    /** Every record of a violation and of the journal, and the last record of any other row, by key. */
    private static List<JsonNode> promised(StreamName streamName) {
        Map<String, List<JsonNode>> byKey = Story.output().records(streamName.toString()).stream()
                .collect(
                        Collectors.groupingBy(record -> record.get("key").asText(), TreeMap::new, Collectors.toList()));
        return byKey.values().stream()
                .map(GoldenRecordsTest::withoutRacedNodeLines)
                .flatMap(records -> records.stream().skip(EVERY_RECORD.contains(streamName) ? 0 : records.size() - 1))
                .map(record -> withoutWhatMayChange(streamName, record))
                .toList();
    }

    /**
     * A node and a constraint of the same instant race to {@code coverage}. If the node wins, the journal has it once
     * more, without the attributes that the constraint names.
     */
    private static List<JsonNode> withoutRacedNodeLines(List<JsonNode> records) {
        if (!records.get(0).path("kind").asText().equals("node")) {
            return records;
        }
        Map<List<JsonNode>, JsonNode> byReport = new LinkedHashMap<>();
        records.forEach(line -> byReport.put(List.of(line.get("time"), line.path("reportedAt")), line));
        return List.copyOf(byReport.values());
    }

    private static JsonNode withoutWhatMayChange(StreamName streamName, JsonNode record) {
        ObjectNode kept = record.<ObjectNode>deepCopy().remove(List.of("seq", "epoch"));
        if (streamName == StreamName.SLA_VIOLATIONS) {
            return kept.has("summary") ? kept.put("summary", "(text)") : kept;
        }
        if (streamName == StreamName.JOURNAL) {
            return kept;
        }
        kept.remove("time");
        if (streamName == StreamName.RULE_STATES && kept.has("summary")) {
            kept.put("summary", "(text)");
        }
        if (streamName == StreamName.REJECTS) {
            String folder = Path.of(kept.get("source").asText()).getParent() + "/";
            kept.put("source", kept.get("source").asText().replace(folder, ""));
            kept.put("key", kept.get("key").asText().replace(URLEncoder.encode(folder, StandardCharsets.UTF_8), ""));
            kept.put("cause", "(text)");
        }
        return kept;
    }
}
