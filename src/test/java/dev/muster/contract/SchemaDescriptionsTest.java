package dev.muster.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The schemas are the only reference of the fields, so each field needs a description there. */
class SchemaDescriptionsTest {
    @ParameterizedTest
    @EnumSource(Schemas.class)
    void shouldDescribeEveryField(Schemas schema) {
        assertThat(undescribed(schema.json(), "")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"INPUT, kind", "RECORDS, stream"})
    void shouldDescribeEveryKindOfUpdateAndEveryStream(Schemas schema, String field) {
        assertThat(Schemas.texts(schema.json().at("/properties/" + field + "/enum")))
                .isNotEmpty()
                .allMatch(name -> described(schema.part(name)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/properties/time",
                "/$defs/task/properties/state",
                "/$defs/job/properties/groups/items/properties/count",
                "/$defs/devices/properties/stats/items/properties/instances/additionalProperties/properties/summary",
                "/$defs/resources/properties/cpu"
            })
    void shouldFindAFieldWithoutADescriptionAtAnyDepth(String field) {
        JsonNode schema = Schemas.INPUT.json();
        schema.withObject(field).remove("description");

        assertThat(undescribed(schema, "")).containsExactly(field);
    }

    /** The JSON pointers of the fields that lack a description. A condition only tests fields that are defined elsewhere. */
    private static Stream<String> undescribed(JsonNode node, String pointer) {
        if (pointer.endsWith("/if") || pointer.equals("/$defs/removal")) {
            return Stream.empty();
        }
        Stream<String> inner = node.isArray()
                ? IntStream.range(0, node.size()).boxed().flatMap(i -> undescribed(node.get(i), pointer + "/" + i))
                : node.propertyStream().flatMap(part -> undescribed(part.getValue(), pointer + "/" + part.getKey()));
        boolean field = pointer.matches(".*/properties/[^/]+");
        return field && !described(node) ? Stream.concat(Stream.of(pointer), inner) : inner;
    }

    private static boolean described(JsonNode schema) {
        return !schema.path("description").asText().isBlank();
    }
}
