/** The rows of the output streams. Immutable, and free of any library. */
package dev.muster.log.row;
