/** Replays files and standard input, and writes to a folder or standard output. Internal. */
package dev.muster.connector.file;
