package dev.muster.scheduler;

import dev.muster.input.update.Update;
import java.io.Serializable;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.Source;
import org.jspecify.annotations.Nullable;

/** A scheduler that Muster can connect to. It gets the option {@code --NAME URL}, which sets {@code NAME.url}. */
public interface LiveScheduler extends Scheduler {
    /** The top-level keys of the settings file that {@link #connection} reads. */
    List<String> sections();

    /** Reads and checks its sections of the settings. They may be absent. */
    Connection connection(Setting root);

    /** How to reach one cluster. It is part of the job graph, so it holds no secrets. */
    interface Connection extends Serializable {
        /** Null if the settings name no cluster of this scheduler. */
        @Nullable
        URI url();

        /**
         * The source, which runs at parallelism 1. It gives each update its clock time, reports its own status, and
         * emits a watermark only once the scheduler has confirmed that nothing earlier is missing.
         */
        Source<Update, ?, ?> source();

        /** The files that the source will read, by their keys in the settings. A path is null where none is set. */
        Map<String, @Nullable String> files();
    }
}
