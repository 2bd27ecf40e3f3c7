package dev.muster.log.read;

import dev.muster.input.BadInput;
import dev.muster.log.OutputRecord;
import dev.muster.log.RecordCodec;
import dev.muster.log.row.Row;
import dev.muster.log.row.StreamName;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Parses records, and refuses those that the views could not rely on. */
final class RecordParser {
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

    private RecordParser() {}

    /**
     * The record, or nothing for a blank line or a record of another stream.
     *
     * @throws BadInput if it is not a whole record
     */
    static Optional<OutputRecord> parse(StreamName streamName, byte[] json) {
        if (json.length < 2 && new String(json, StandardCharsets.UTF_8).isBlank()) {
            return Optional.empty();
        }
        Optional<OutputRecord> record =
                RecordCodec.read(json).filter(read -> read.header().streamName() == streamName);
        record.map(OutputRecord::row).ifPresent(RecordParser::requireFields);
        return record;
    }

    private static void requireFields(Row row) {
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
