package dev.muster.connector.file;

import java.util.Map;
import org.apache.flink.api.connector.source.SourceSplit;
import org.jspecify.annotations.Nullable;

/**
 * The checkpointed position of a replay. Its field names are stored, so they must not change.
 *
 * @param clock null before the first timestamp
 * @param files by path
 */
record ReplayPosition(@Nullable Long clock, Map<String, InFile> files) implements SourceSplit {
    static final ReplayPosition START = new ReplayPosition(null, Map.of());

    /**
     * The last chunk that has been read of one file.
     *
     * @param item its place among those that start in that line
     * @param checksum of the file's first object, which tells a file that has grown from another one under its name
     */
    record InFile(long line, long item, long checksum) {
        /** Whether a run that stopped here has read that chunk. */
        boolean covers(InFile chunk) {
            return checksum == chunk.checksum && (line == chunk.line ? item >= chunk.item : line > chunk.line);
        }
    }

    @Override
    public String splitId() {
        return "replay";
    }
}
