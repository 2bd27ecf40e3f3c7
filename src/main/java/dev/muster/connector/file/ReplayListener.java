package dev.muster.connector.file;

import java.io.Serializable;

/** Is told of a replay's progress. */
public interface ReplayListener extends Serializable {
    ReplayListener NONE = (lines, unreadable) -> {};

    /** Adds lines that are not blank, and how many of them were of no use at all. */
    void count(long lines, long unreadable);
}
