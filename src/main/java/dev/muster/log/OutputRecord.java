package dev.muster.log;

import dev.muster.log.row.Row;
import org.jspecify.annotations.Nullable;

/**
 * An output record as a reader gets it.
 *
 * @param row null if the record removes the row
 */
public record OutputRecord(Header header, @Nullable Row row) implements Versioned {
    @Override
    public long seq() {
        return header.seq();
    }

    @Override
    public long epoch() {
        return header.epoch();
    }
}
