package dev.muster.connector.file;

import java.io.Serializable;

/** Is told of a replay's progress. */
public interface ReplayListener extends Serializable {
    ReplayListener NONE = (lines, unreadable) -> {};

    /** Counts non-blank lines that were read, and how many of them were rejected whole. */
    void count(long lines, long unreadable);
}
