package dev.muster.scheduler;

import dev.muster.input.BadInput;
import dev.muster.input.Decoded;
import dev.muster.input.Fields;
import dev.muster.input.Projection;
import dev.muster.input.update.JobHistory;
import dev.muster.input.update.NativeUpdate;

/** One scheduler's vocabulary. Implementations are stateless, and are listed in {@link Formats}. */
public interface Format {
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

    /** Turns one of this format's own updates into job and task records. It depends on its arguments alone. */
    default void step(NativeUpdate update, JobHistory history) {
        throw new IllegalStateException("The " + name() + " format makes no native updates");
    }
}
