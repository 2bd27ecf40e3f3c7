/** What the sources tell the job. Immutable, and free of any library. */
package dev.muster.input.update;
