package dev.muster.scheduler;

import dev.muster.input.BadInput;
import dev.muster.input.Decoded;
import dev.muster.input.Fields;
import dev.muster.input.Projection;
import dev.muster.input.update.JobHistory;
import dev.muster.input.update.NativeUpdate;
import java.nio.charset.StandardCharsets;

/**
 * Decodes one scheduler's updates, as they come from files or Kafka. One that Muster can also connect to implements
 * {@link LiveScheduler}. Implementations are stateless, and are listed in {@link Schedulers}.
 */
public interface Scheduler {
    /** The value of {@code --format} that selects it. */
    String name();

    /** The fields that {@link #recognizes} and {@link #decode} read. */
    Projection projection();

    /** Whether a line is in this format, judged by its top-level fields. */
    boolean recognizes(Fields line);

    /**
     * Adds what one line says to {@code out}.
     *
     * @throws BadInput if the rest of the line is of no use
     */
    void decode(Fields line, Decoded out);

    /**
     * Turns a {@link NativeUpdate} that {@link #decode} has emitted into job and task records. It runs later, where the
     * job's state is, and may depend only on its arguments.
     */
    default void step(NativeUpdate update, JobHistory history) {
        throw new IllegalStateException("The " + name() + " format makes no native updates");
    }

    /**
     * A {@link NativeUpdate}'s payload as a checkpoint stores it. A later release may read that, so the payload's fields
     * may be added to but not renamed.
     */
    default String payloadToJson(byte[] payload) {
        return new String(payload, StandardCharsets.UTF_8);
    }

    default byte[] payloadFromJson(String json) {
        return json.getBytes(StandardCharsets.UTF_8);
    }
}
