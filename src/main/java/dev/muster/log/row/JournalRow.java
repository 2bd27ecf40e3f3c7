package dev.muster.log.row;

import java.util.List;

/** A line of the journal, as far as a reader of records sees it. The rest of it is an update, and is read as input. */
public record JournalRow(String kind) implements Row {
    @Override
    public List<?> identity() {
        return List.of(kind);
    }
}
