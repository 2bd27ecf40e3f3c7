package dev.muster.log.folder;

import dev.muster.log.ByteSearch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Goes through the lines of a file from the last to the first, without copying them. */
final class ReversedLines {
    private static final int CHUNK_BYTES = 64 * 1024;

    private ReversedLines() {}

    /** Returns false if no line ends at the offset, the file has shrunk, or the visitor has given up. */
    static boolean visit(FileChannel file, long end, FileTail.Visitor visitor) throws IOException {
        byte[] chunk = new byte[CHUNK_BYTES];
        for (long unvisited = end; unvisited > 0; ) {
            int length = (int) Math.min(chunk.length, unvisited);
            long start = unvisited - length;
            if (!readFully(file, ByteBuffer.wrap(chunk, 0, length), start) || chunk[length - 1] != '\n') {
                return false;
            }
            int lineEnd = length - 1;
            while (lineEnd >= 0) {
                int before = ByteSearch.lastIndexOf(chunk, lineEnd, '\n');
                if (before < 0 && start > 0) {
                    break;
                }
                if (!visitor.line(chunk, before + 1, lineEnd)) {
                    return false;
                }
                lineEnd = before;
            }
            // The line that began before the chunk is read again, into a larger one if it has filled this one.
            if (lineEnd == length - 1) {
                chunk = new byte[2 * chunk.length];
            }
            unvisited = start + lineEnd + 1;
        }
        return true;
    }

    static boolean readFully(FileChannel file, ByteBuffer into, long start) throws IOException {
        while (into.hasRemaining()) {
            if (file.read(into, start + into.position()) < 0) {
                return false;
            }
        }
        return true;
    }
}
