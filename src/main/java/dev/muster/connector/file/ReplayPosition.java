package dev.muster.connector.file;

import java.util.Map;
import org.apache.flink.api.connector.source.SourceSplit;
import org.jspecify.annotations.Nullable;

/**
 * How far a replay has got. Its field names are stored.
 *
 * @param clock null before the first timestamp
 * @param files by path
 */
record ReplayPosition(@Nullable Long clock, Map<String, InFile> files) implements SourceSplit {
    static final ReplayPosition START = new ReplayPosition(null, Map.of());

    /**
     * The lines that have been read of one file.
     *
     * @param firstLine a checksum, which tells a file that has grown from another one under its name
     */
    record InFile(long lines, long firstLine) {}

    @Override
    public String splitId() {
        return "replay";
    }
}
