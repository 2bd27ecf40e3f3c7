package dev.muster.bench.workload;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A story in a file, and how it ends. */
public record Workload(Path file, InputFormat format, Truth truth) {
    public static final long WHOLE_STORY = Long.MAX_VALUE;

    /** Writes a story until it ends or has at least so many updates. */
    public static Workload write(Path file, Story story, long seed, InputFormat format, long updates)
            throws IOException {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16)) {
            return new Workload(file, format, new Simulation(story, seed, format, out).runTo(updates));
        }
    }
}
