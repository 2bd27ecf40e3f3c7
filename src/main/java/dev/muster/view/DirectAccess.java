package dev.muster.view;

import dev.muster.config.Settings;
import dev.muster.log.read.OutputReader;
import dev.muster.log.read.Snapshot;
import dev.muster.log.row.StreamName;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads a folder or Kafka for one command, which always asks for the same streams. A repeated question reads only what
 * is new, and starts over after a failure.
 */
public final class DirectAccess implements OutputAccess, AutoCloseable {
    private final Settings settings;
    private @Nullable OutputReader reader;

    public DirectAccess(Settings settings) {
        this.settings = settings;
    }

    @Override
    public Settings settings() {
        return settings;
    }

    @Override
    public void catchUp(Set<StreamName> streams) throws IOException {
        try {
            reader(streams).catchUp();
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    @Override
    public Snapshot read(Set<StreamName> streams, Duration staleAfter, Duration timeout) throws IOException {
        try {
            return reader(streams).read(streams, staleAfter, timeout);
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    private OutputReader reader(Set<StreamName> streams) throws IOException {
        if (reader == null) {
            reader = OutputReader.open(settings, streams, Duration.ZERO);
        }
        return reader;
    }

    @Override
    public void close() {
        if (reader != null) {
            reader.close();
            reader = null;
        }
    }
}
