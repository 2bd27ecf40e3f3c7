package dev.muster.log.journal;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.SerializerProvider;
import dev.muster.state.Stamp;
import dev.muster.state.cluster.JobId;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the fields of an update, and leaves out those that have their default. */
record FieldWriter(JsonGenerator generator, SerializerProvider provider) {
    /** Writes the fields of one object. */
    interface Body<T> {
        void write(T value, FieldWriter out) throws IOException;
    }

    /** Writes a value unless it is null. */
    FieldWriter keep(String name, @Nullable Object value) throws IOException {
        if (value != null) {
            provider.defaultSerializeField(name, value, generator);
        }
        return this;
    }

    /** Writes a value unless it is null, or an empty list or map. */
    FieldWriter set(String name, @Nullable Object value) throws IOException {
        boolean empty = (value instanceof Collection<?> list && list.isEmpty())
                || (value instanceof Map<?, ?> map && map.isEmpty());
        return empty ? this : keep(name, value);
    }

    FieldWriter set(String name, boolean value) throws IOException {
        return value ? keep(name, true) : this;
    }

    FieldWriter count(String name, long value) throws IOException {
        return value == 0 ? this : keep(name, value);
    }

    FieldWriter seconds(String name, long millis) throws IOException {
        return millis % 1000 == 0 ? count(name, millis / 1000) : keep(name, BigDecimal.valueOf(millis, 3));
    }

    FieldWriter job(JobId job) throws IOException {
        return set("namespace", job.namespace()).set("job", job.job());
    }

    FieldWriter stamp(Stamp stamp, boolean deleted) throws IOException {
        return set("deleted", deleted).count("version", stamp.version()).set("reportedAt", stamp.time());
    }

    <T> FieldWriter objects(String name, Collection<T> items, Body<T> body) throws IOException {
        if (!items.isEmpty()) {
            generator.writeArrayFieldStart(name);
            for (T item : items) {
                generator.writeStartObject();
                body.write(item, this);
                generator.writeEndObject();
            }
            generator.writeEndArray();
        }
        return this;
    }
}
