/** Writes the log to a folder, compacts it, and rolls it back to a checkpoint. */
package dev.muster.log.sink.folder;
