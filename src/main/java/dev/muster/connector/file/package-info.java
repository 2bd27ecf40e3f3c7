/** Replays files and standard input. Internal. */
package dev.muster.connector.file;
