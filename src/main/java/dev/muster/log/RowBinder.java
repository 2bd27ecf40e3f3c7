package dev.muster.log;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.muster.input.BadInput;
import dev.muster.input.Times;
import dev.muster.log.row.Row;
import dev.muster.log.row.StreamName;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Binds a record to its row type without building a tree, and checks that a row is complete. */
final class RowBinder {
    private static final Map<String, StreamName> STREAMS =
            Arrays.stream(StreamName.values()).collect(Collectors.toMap(StreamName::toString, Function.identity()));

    /** They fail on a field that the row lacks, since that might be {@code deleted}, or part of the header. */
    private static final ClassValue<ObjectReader> READERS = new ClassValue<>() {
        @Override
        protected ObjectReader computeValue(Class<?> type) {
            return Json.MAPPER
                    .reader()
                    .with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                    .forType(type);
        }
    };

    /**
     * The accessors of a row's required fields. Enums are left out, since a value from a newer Muster is read as null.
     */
    private static final ClassValue<List<Method>> REQUIRED = new ClassValue<>() {
        @Override
        protected List<Method> computeValue(Class<?> type) {
            return Arrays.stream(type.getRecordComponents())
                    .filter(field ->
                            !field.getType().isPrimitive() && !field.getType().isEnum())
                    .filter(field -> !field.getAnnotatedType().isAnnotationPresent(Nullable.class))
                    .map(RecordComponent::getAccessor)
                    .toList();
        }
    };

    private RowBinder() {}

    /** Null unless the line is a row as this release writes it: the header in its order, and then known fields. */
    static @Nullable OutputRecord bind(byte[] line) {
        try (JsonParser json = Json.MAPPER.createParser(line)) {
            json.nextToken();
            StreamName streamName =
                    STREAMS.get(field(json, "stream", JsonToken.VALUE_STRING).getText());
            String key = field(json, "key", JsonToken.VALUE_STRING).getText();
            long seq = field(json, "seq", JsonToken.VALUE_NUMBER_INT).getLongValue();
            long epoch = field(json, "epoch", JsonToken.VALUE_NUMBER_INT).getLongValue();
            Instant time = Times.utc(field(json, "time", JsonToken.VALUE_STRING).getText());
            String cluster = field(json, "cluster", JsonToken.VALUE_STRING).getText();
            String first = json.nextFieldName();
            if (streamName == null
                    || time == null
                    || time.isBefore(Instant.EPOCH)
                    || first == null
                    || first.equals("deleted")) {
                return null;
            }
            Row row = READERS.get(streamName.rowType()).readValue(json);
            return new OutputRecord(new Header(streamName, key, seq, epoch, time, cluster), row);
        } catch (IOException e) {
            return null;
        }
    }

    private static JsonParser field(JsonParser json, String name, JsonToken type) throws IOException {
        if (!name.equals(json.nextFieldName()) || json.nextToken() != type) {
            throw new IOException(name + " is not in its place");
        }
        return json;
    }

    /** Throws {@link BadInput} if a field is absent that readers rely on. */
    static void requireFields(Row row) {
        for (Method field : REQUIRED.get(row.getClass())) {
            try {
                if (field.invoke(row) == null) {
                    throw new BadInput(field.getName() + " is missing");
                }
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("rows are public records", e);
            }
        }
    }
}
