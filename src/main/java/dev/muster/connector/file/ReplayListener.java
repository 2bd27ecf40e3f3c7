package dev.muster.connector.file;

import java.io.Serializable;

/** Hears how far a replay has got. */
public interface ReplayListener extends Serializable {
    ReplayListener NONE = (lines, unreadable) -> {};

    /** Adds lines that are not blank, and how many of them were of no use at all. */
    void count(long lines, long unreadable);
}
