package dev.muster.log.folder;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/**
 * The name of the cluster whose run has claimed an output folder. It is written before the job starts, so that readers
 * know the name in the seconds before the first record. From then on they go by the records.
 */
public final class ClusterFile {
    private static final String NAME = ".cluster";

    private ClusterFile() {}

    public static void write(Path output, String cluster) throws IOException {
        Files.writeString(output.resolve(NAME), cluster);
    }

    /** The empty string if no run has claimed the folder. */
    public static String read(Path output) throws IOException {
        try {
            return new String(Files.readAllBytes(output.resolve(NAME)), StandardCharsets.UTF_8);
        } catch (NoSuchFileException e) {
            return "";
        }
    }
}
