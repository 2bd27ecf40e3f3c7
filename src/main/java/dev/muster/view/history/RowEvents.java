package dev.muster.view.history;

import dev.muster.log.read.ChangeLog;
import dev.muster.log.row.Row;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells the changes of one stream's rows as events. */
interface RowEvents {
    /** The event of a row that is new. */
    String ADDED = "added";

    Kind kind();

    ChangeLog.Watch watch();

    /**
     * The event of one change, if it is worth listing and concerns the focus. The caller adds the time, cluster and kind.
     *
     * @param before null if the row is new
     * @param after null if it is removed
     */
    Optional<EventBuilder> event(@Nullable Row before, @Nullable Row after);
}
