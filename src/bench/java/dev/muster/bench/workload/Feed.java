package dev.muster.bench.workload;

import java.io.IOException;
import java.time.Instant;
import java.util.Locale;

/** Tells a story in one input format. */
interface Feed {
    /** Returns how many updates that took. */
    int write(Write write) throws IOException;

    /** Whether a reader of this format must take the task as serving. */
    boolean serves(Task task);

    void flush() throws IOException;

    static String label(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static String time(long millis) {
        return Instant.ofEpochMilli(millis).toString();
    }
}
