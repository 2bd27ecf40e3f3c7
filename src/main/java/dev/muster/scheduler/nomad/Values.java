package dev.muster.scheduler.nomad;

import static java.util.Objects.requireNonNullElse;

import dev.muster.input.Fields;
import dev.muster.state.cluster.JobId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Reads job ids and times from Nomad's JSON. */
public final class Values {
    private Values() {}

    /** The job that an object is, or belongs to. */
    public static JobId jobId(Fields object, String idField) {
        return new JobId(
                requireNonNullElse(object.get("Namespace").nonEmpty(), "default"),
                object.get(idField).id());
    }

    /** An RFC 3339 time, where Go's zero time and the start of 1970 mean never. */
    static @Nullable Instant time(Fields field) {
        String text = field.prose();
        return text.isEmpty() || text.startsWith("0001-") || text.startsWith("1970-01-01") ? null : field.time();
    }
}
