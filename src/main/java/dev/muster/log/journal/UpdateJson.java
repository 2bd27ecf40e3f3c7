package dev.muster.log.journal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializable;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import dev.muster.input.update.Disruption;
import dev.muster.input.update.JournalEntry;
import dev.muster.input.update.Update;
import dev.muster.log.RecordWriter;
import dev.muster.log.SerializedRecord;
import dev.muster.log.row.StreamName;
import dev.muster.state.cluster.JobId;
import dev.muster.state.sla.LabelMatcher;
import dev.muster.state.sla.Window;
import java.io.IOException;
import java.time.Instant;
import java.util.List;

/**
 * A journal entry as an update in Muster's own format, which decodes to the same job, task or node again. It has no
 * {@code time}: the record's header gives it that of the clock.
 */
public final class UpdateJson extends JsonSerializable.Base {
    private static final String BLIND = "blind";

    private final JournalEntry entry;

    public UpdateJson(JournalEntry entry) {
        this.entry = entry;
    }

    /** It has no {@code seq} yet: the folder's writer sorts the lines by their clock time, and numbers them. */
    public SerializedRecord toRecord(RecordWriter writer, long clock) {
        SerializedRecord record = writer.draft(StreamName.JOURNAL, identity())
                .withRow(this)
                .publish(0, clock)
                .withAsOf(clock);
        return entry.carried() ? record.asRepeat() : record;
    }

    /** The kind and the ids of the thing that it is about. A compaction keeps the last line of each. */
    private List<String> identity() {
        Update update = entry.update();
        if (update == null) {
            return List.of(BLIND);
        }
        if (update.node() != null) {
            return List.of("node", update.node().id());
        }
        if (update.window() != null) {
            return List.of("maintenance", update.window().id());
        }
        JobId job = requireNonNull(update.jobId());
        return update.task() != null
                ? List.of("task", job.namespace(), job.job(), update.task().id())
                : List.of(update.job() != null ? "job" : "disruption", job.namespace(), job.job());
    }

    @Override
    public void serialize(JsonGenerator generator, SerializerProvider provider) throws IOException {
        FieldWriter out = new FieldWriter(generator, provider);
        generator.writeStartObject();
        out.set(
                "kind",
                entry.kind() == JournalEntry.Kind.EXPIRY ? "expiry" : identity().get(0));
        switch (entry.kind()) {
            case UPDATE -> update(requireNonNull(entry.update()), out);
            case EXPIRY, TRUSTED -> out.set("deleted", true);
            case TRUSTED_AFTER_LOSS -> out.set("deleted", true).set("lost", true);
            case BLIND -> {}
        }
        out.set("carried", entry.carried());
        generator.writeEndObject();
    }

    @Override
    public void serializeWithType(JsonGenerator generator, SerializerProvider provider, TypeSerializer unused)
            throws IOException {
        serialize(generator, provider);
    }

    private static void update(Update update, FieldWriter out) throws IOException {
        out.set("partial", update.partial());
        if (update.task() != null) {
            JobJson.task(update.task(), out);
        } else if (update.job() != null) {
            JobJson.job(update.job(), out);
        } else if (update.node() != null) {
            NodeJson.node(update.node(), out);
        } else if (update.window() != null) {
            window(update.window(), out);
        } else {
            Disruption request = requireNonNull(update.disruption());
            out.job(request.job())
                    .set("group", request.group())
                    .set("request", request.request())
                    .keep("changes", request.changes());
        }
    }

    private static void window(Window window, FieldWriter out) throws IOException {
        out.set("id", window.id()).stamp(window.stamp(), window.deleted());
        if (!window.deleted()) {
            out.set("from", Instant.ofEpochMilli(window.from()))
                    .set("until", Instant.ofEpochMilli(window.until()))
                    .keep("match", window.match())
                    .objects("matchers", window.matchers(), UpdateJson::matcher)
                    .set("reason", window.reason());
        }
    }

    private static void matcher(LabelMatcher matcher, FieldWriter out) throws IOException {
        out.set("name", matcher.name())
                .set("value", matcher.value())
                .set("isRegex", matcher.regex())
                .keep("isEqual", !matcher.negated());
    }
}
