package dev.muster.log;

/** One version of a row, in whatever form a {@link NewestByKey} holds it. */
public interface Versioned {
    /** The {@code seq} of its record, which rises for a key. */
    long seq();

    /** The {@code epoch} of its record. It matters only in Kafka, since a folder holds one epoch. */
    default long epoch() {
        return 0;
    }
}
