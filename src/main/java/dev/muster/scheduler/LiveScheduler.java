package dev.muster.scheduler;

import dev.muster.input.update.Update;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.Source;
import org.jspecify.annotations.Nullable;

/** A scheduler that Muster can connect to. It gets the repeatable option {@code --NAME URL} for {@code NAME.url}. */
public interface LiveScheduler extends Scheduler {
    /** The top-level keys of the settings file that {@link #connection} reads. */
    List<String> sections();

    /**
     * Reads and checks its sections of the settings. They may be absent.
     *
     * @param retention how long the source remembers what has gone
     */
    Connection connection(Setting root, Duration retention);

    /** How to reach one cluster. It is part of the job graph, so it holds no secrets. */
    interface Connection extends Serializable {
        /** Whether the settings name a cluster of this scheduler. */
        boolean followed();

        /**
         * The source, which runs at parallelism 1. It gives each update its clock time, reports its own status, and
         * emits a watermark only once the scheduler has confirmed that nothing earlier is missing.
         */
        Source<Update, ?, ?> source();

        /** The files that the source will read, by their keys in the settings. A path is null where none is set. */
        Map<String, @Nullable String> files();
    }
}
