package dev.muster.log.journal;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.SerializerProvider;
import dev.muster.state.Stamp;
import dev.muster.state.cluster.JobId;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import org.apache.commons.lang3.Range;
import org.jspecify.annotations.Nullable;

/**
 * Writes the fields of an update, and leaves out those that have their default.
 *
 * <p>A scheduler's decoder admits or computes values that Muster's own format refuses. They are brought into its range,
 * since one rejected line stops every backtest for as long as snapshots carry it.
 */
record FieldWriter(JsonGenerator generator, SerializerProvider provider) {
    private static final Range<Instant> TIMES = Range.between(Instant.EPOCH, Instant.parse("9999-12-31T23:59:59Z"));
    private static final Range<Long> MILLIS = Range.between(0L, 1000L * Integer.MAX_VALUE);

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

    FieldWriter set(String name, @Nullable Instant time) throws IOException {
        return time == null ? this : keep(name, TIMES.fit(time));
    }

    /** Writes a name that the format requires, but that a scheduler may leave empty. */
    FieldWriter name(String text) throws IOException {
        return keep("name", text.isEmpty() ? "?" : text);
    }

    FieldWriter count(String name, long value) throws IOException {
        return value == 0 ? this : keep(name, value);
    }

    FieldWriter seconds(String name, long millis) throws IOException {
        return millis % 1000 == 0 ? count(name, MILLIS.fit(millis) / 1000) : keepSeconds(name, millis);
    }

    /** Writes a duration unless it is null. */
    FieldWriter keepSeconds(String name, @Nullable Long millis) throws IOException {
        return millis == null ? this : keep(name, BigDecimal.valueOf(MILLIS.fit(millis), 3));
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
