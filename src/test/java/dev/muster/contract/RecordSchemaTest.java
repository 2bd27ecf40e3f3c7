package dev.muster.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import dev.muster.job.Rig;
import dev.muster.log.row.StreamName;
import dev.muster.testing.Output;
import dev.muster.testing.Replay;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The schema of the records, docs/output.md, the code and real output agree. */
class RecordSchemaTest {
    private static final Schema CLOSED = Schemas.RECORDS.closed();
    private static final Manual PAGE = Manual.page("output.md");

    @Test
    @Tag("slow")
    void shouldFitEveryRecordOfTheStory() {
        assertFit(Story.output());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "dev/muster/cli/demo.ndjson.gz",
                "nomad/recordings/devices.ndjson.gz",
                "schedulers/aurora.ndjson.gz",
                "schedulers/armada.ndjson.gz",
                "schedulers/peloton.ndjson.gz"
            })
    void shouldFitEveryRecordOfASchedulersSample(String sample) throws Exception {
        assertFit(Rig.replayWhole(Replay.resource(sample), ""));
    }

    private static void assertFit(Output output) {
        assertThat(output.records("runs")).isNotEmpty();
        output.all().stream()
                .filter(record -> !record.get("stream").asText().equals("journal"))
                .forEach(record ->
                        assertThat(CLOSED.validate(record)).as("%s", record).isEmpty());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/groups/api"})
    @Tag("slow")
    void shouldAllowUsersAnUnknownFieldButNotTheTests(String place) {
        JsonNode record = Story.output().rows("job-stats", "job", "web").get(0).deepCopy();
        record.withObject(place).put("surprise", 1);

        assertThat(Schemas.RECORDS.published().validate(record)).isEmpty();
        assertThat(CLOSED.validate(record)).isNotEmpty();
    }

    @Test
    void shouldHaveTheStreamsOfTheCodeAndTheManual() {
        List<String> streams =
                StreamName.results().stream().map(StreamName::toString).toList();

        assertThat(Schemas.texts(Schemas.RECORDS.json().at("/properties/stream/enum")))
                .hasSameElementsAs(streams);
        assertThat(PAGE.names("Stream")).hasSameElementsAs(streams);
    }

    @Test
    void shouldFitTheManualsExample() {
        assertThat(PAGE.examples("json"))
                .isNotEmpty()
                .allSatisfy(record ->
                        assertThat(CLOSED.validate(Output.json(record))).isEmpty());
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "JOURNAL")
    void shouldNameTheIdentifyingFieldsInTheManual(StreamName streamName) {
        assertThat(PAGE.rows("Stream"))
                .filteredOn(row -> Manual.code(row.get(0)).contains(streamName.toString()))
                .singleElement()
                .satisfies(row -> assertThat(Manual.find("(\\w+)", row.get(2)))
                        .containsExactlyElementsOf(streamName.identifyingFields()));
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "JOURNAL")
    void shouldHaveTheFieldsAndValuesOfTheCode(StreamName streamName) {
        JsonNode part = Schemas.RECORDS.part(streamName.toString());
        List<RecordComponent> fields = List.of(streamName.rowType().getRecordComponents());

        assertThat(Schemas.fields(part))
                .hasSameElementsAs(fields.stream().map(RecordComponent::getName).toList());
        for (RecordComponent field : fields) {
            if (field.getType().isEnum()) {
                JsonNode schema =
                        Schemas.RECORDS.resolved(part.get("properties").get(field.getName()));
                assertThat(Schemas.texts(schema.path("enum")))
                        .as(field.getName())
                        .hasSameElementsAs(Arrays.stream(field.getType().getEnumConstants())
                                .map(Object::toString)
                                .toList());
            }
        }
    }
}
