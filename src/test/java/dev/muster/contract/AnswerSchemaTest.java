package dev.muster.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.log.row.StreamName;
import dev.muster.view.backtest.Comparison;
import dev.muster.view.drain.DrainAnswer;
import dev.muster.view.drain.DrainPlan;
import dev.muster.view.explain.Explanation;
import dev.muster.view.history.History;
import dev.muster.view.report.JobReport;
import dev.muster.view.report.NodeReport;
import dev.muster.view.report.Overview;
import dev.muster.view.report.QueueReport;
import dev.muster.view.sla.SlaReport;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Scripts rely on what {@code --json} prints, and that is the fields of these records, at any depth. */
class AnswerSchemaTest {
    private static final String RECORDS = "records.schema.json#/$defs/";

    static Stream<Map.Entry<String, Class<?>>> answers() {
        return Stream.of(
                Map.entry("overview", Overview.class),
                Map.entry("status-job", JobReport.class),
                Map.entry("status-node", NodeReport.class),
                Map.entry("status-queue", QueueReport.class),
                Map.entry("explain", Explanation.class),
                Map.entry("backtest", Comparison.class),
                Map.entry("history", History.class),
                Map.entry("report", SlaReport.class),
                Map.entry("drain-check", DrainAnswer.class),
                Map.entry("drain-plan", DrainPlan.class));
    }

    @ParameterizedTest
    @MethodSource("answers")
    void shouldDescribeExactlyWhatTheCodePrints(Map.Entry<String, Class<?>> answer) {
        assertDescribes(Schemas.ANSWERS.part(answer.getKey()), answer.getValue(), answer.getKey());
    }

    private static void assertDescribes(JsonNode schema, Type type, String place) {
        if (type instanceof ParameterizedType container) {
            boolean map = container.getRawType() == Map.class;
            assertDescribes(
                    schema.path(map ? "additionalProperties" : "items"),
                    container.getActualTypeArguments()[map ? 1 : 0],
                    place);
            return;
        }
        Class<?> value = (Class<?>) type;
        String reference = schema.path("$ref").asText();
        String shared = reference.startsWith(RECORDS) ? reference.substring(RECORDS.length()) : null;
        if (value.isEnum()) {
            assertThat(Schemas.texts((shared == null ? schema : Schemas.RECORDS.part(shared)).path("enum")))
                    .as(place)
                    .hasSameElementsAs(Stream.of(value.getEnumConstants())
                            .map(Object::toString)
                            .toList());
        } else if (shared != null) {
            assertThat(StreamName.results())
                    .as(place)
                    .anyMatch(stream -> stream.toString().equals(shared) && stream.rowType() == value);
        } else if (value.isRecord()) {
            assertHasTheFields(Schemas.ANSWERS.resolved(schema), value, place);
        } else {
            assertThat(schema.path("type").asText()).as(place).isEqualTo(jsonType(value));
        }
    }

    private static void assertHasTheFields(JsonNode schema, Class<?> type, String place) {
        List<String> fields = new ArrayList<>();
        List<String> required = new ArrayList<>();
        for (RecordComponent field : type.getRecordComponents()) {
            String name = field.getName();
            if (field.getAccessor().isAnnotationPresent(JsonUnwrapped.class)) {
                assertDescribes(schema, field.getType(), place);
                continue;
            }
            JsonNode part = schema.path("properties").path(name);
            assertThat(part.path("description").asText())
                    .as("%s.%s", place, name)
                    .isNotEmpty();
            assertDescribes(part, field.getGenericType(), place + "." + name);
            fields.add(name);
            if (!field.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                required.add(name);
            }
        }
        assertThat(Schemas.fields(schema)).as(place).hasSameElementsAs(fields);
        assertThat(Schemas.texts(schema.path("required"))).as(place).isEqualTo(required);
    }

    private static String jsonType(Class<?> type) {
        if (type == String.class || Temporal.class.isAssignableFrom(type)) {
            return "string";
        }
        if (type == boolean.class || type == Boolean.class) {
            return "boolean";
        }
        return Set.of(int.class, Integer.class, long.class, Long.class).contains(type) ? "integer" : "number";
    }
}
