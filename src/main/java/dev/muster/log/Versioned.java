package dev.muster.log;

/** One version of a row, in whatever form a {@link NewestByKey} holds it. */
public interface Versioned {
    /** The {@code seq} of its record, which rises for a key. */
    long seq();
}
