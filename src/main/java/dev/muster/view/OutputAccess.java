package dev.muster.view;

import dev.muster.config.Settings;
import dev.muster.log.read.Days;
import dev.muster.log.read.OutputReader;
import dev.muster.log.read.SlaTable;
import dev.muster.log.read.Snapshot;
import dev.muster.log.row.StreamName;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;

/** How one question gets at the output: by reading it in this process, or from what {@code serve} holds in memory. */
public interface OutputAccess {
    /** Work that reads the stored output, because it needs more than the current rows. */
    interface Scan<T> {
        T run(Settings settings) throws IOException;
    }

    Settings settings();

    /** Reads the backlog of these streams, so that the next {@link #read} is quick. */
    default void catchUp(Set<StreamName> streams) throws IOException {}

    /**
     * Gives the current rows, with all that was written before this call.
     *
     * @param timeout how long to wait for records that are written but cannot be read yet
     */
    Snapshot read(Set<StreamName> streams, Duration staleAfter, Duration timeout) throws IOException;

    default Snapshot read(Set<StreamName> streams, Duration staleAfter) throws IOException {
        catchUp(streams);
        return read(streams, staleAfter, staleAfter);
    }

    default <T> T scan(Scan<T> scan) throws IOException {
        return scan.run(settings());
    }

    /** A scan for the runs of one job or node, which is short, and does not queue behind the others. */
    default <T> T search(Scan<T> search) throws IOException {
        return search.run(settings());
    }

    default SlaTable sla(Days days) throws IOException {
        return scan(settings -> {
            SlaTable table = SlaTable.once();
            try (OutputReader reader = OutputReader.open(settings, Set.of(), Duration.ZERO)) {
                reader.readSla(table, days);
            }
            return table;
        });
    }

    default boolean takesClaims() {
        return false;
    }
}
