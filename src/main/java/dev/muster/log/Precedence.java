package dev.muster.log;

/** Which of two records of a key is the newer. */
public enum Precedence {
    /** For records that are read in the order in which they were written: those of one file or Kafka partition. */
    LAST_READ,
    /** For records that may be read in any order, as from a folder's several files. Of two equal ones the later wins. */
    HIGHEST_SEQ
}
