package dev.muster.log.row;

import java.util.List;

/** The content of one output record. */
public interface Row {
    default StreamName streamName() {
        return StreamName.of(getClass());
    }

    /** The values of the stream's identifying fields, in order. Those that do not apply are null. */
    List<?> identity();
}
